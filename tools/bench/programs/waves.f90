! Library functions of each element.
program waves
  implicit none
  integer, parameter :: n = 0, nsteps = 0
  real(8), allocatable :: x(:), y(:)
  integer :: i, step
  allocate(x(n), y(n))
  x = [(10d0*i/n, i = 1, n)]; y = 0
  !$acc data copyin(x) copy(y)
  do step = 1, nsteps
    !$acc parallel loop
    do i = 1, n
      y(i) = y(i) + exp(-0.1d0*x(i))*sin(x(i) + 1d-4*step)
    end do
  end do
  !$acc end data
  print '(es24.16)', y(n/2)
end program waves
