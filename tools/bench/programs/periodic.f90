! Diffusion on a grid whose edges wrap round.
program periodic
  implicit none
  integer, parameter :: n = 0, nsteps = 0
  real(8), allocatable :: u(:,:), w(:,:)
  integer :: i, j, step, east, west, north, south
  allocate(u(n,n), w(n,n))
  u = 1; u(:,1) = 5
  !$acc data copy(u) create(w)
  do step = 1, nsteps
    !$acc parallel loop collapse(2) private(east, west, north, south)
    do j = 1, n
      do i = 1, n
        east = mod(i, n) + 1; west = mod(i + n - 2, n) + 1
        north = mod(j, n) + 1; south = mod(j + n - 2, n) + 1
        w(i,j) = 0.5d0*u(i,j) + 0.125d0*(u(east,j) + u(west,j) + u(i,north) + u(i,south))
      end do
    end do
    !$acc kernels
    u = w
    !$acc end kernels
  end do
  !$acc end data
  print '(es24.16)', u(1,n)
end program periodic
