! Red-black relaxation in place.
program colours
  implicit none
  integer, parameter :: n = 0, nsteps = 0
  real(8), allocatable :: u(:,:)
  integer :: i, j, step, colour
  allocate(u(n,n))
  u = 1; u(:,1) = 5
  !$acc data copy(u)
  do step = 1, nsteps
    do colour = 0, 1
      !$acc parallel loop
      do j = 2, n - 1
        !$acc loop
        do i = 2 + mod(j + colour, 2), n - 1, 2
          u(i,j) = 0.25d0*(u(i-1,j) + u(i+1,j) + u(i,j-1) + u(i,j+1))
        end do
      end do
    end do
  end do
  !$acc end data
  print '(es24.16)', u(n/2,3)
end program colours
