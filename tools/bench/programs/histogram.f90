! Counts values into bins, with atomic updates.
program histogram
  implicit none
  integer, parameter :: n = 0, nsteps = 0
  real(8), allocatable :: x(:)
  integer :: bins(100), i, bin, step
  allocate(x(n))
  x = [(mod(i*37, 1009)/1009d0, i = 1, n)]; bins = 0
  !$acc data copyin(x) copy(bins)
  do step = 1, nsteps
    !$acc parallel loop private(bin)
    do i = 1, n
      bin = 1 + int(100*x(i))
      !$acc atomic
      bins(bin) = bins(bin) + 1
    end do
  end do
  !$acc end data
  print '(i12)', bins(50)
end program histogram
