! The wave equation on a drum, by leapfrog with three time levels.
program membrane
  implicit none
  integer, parameter :: n = 0, nsteps = 0
  integer, parameter :: dp = kind(1.0d0)
  real(dp), allocatable :: uold(:,:), u(:,:), unew(:,:)
  real(dp) :: c, dx, dt, r2, x, y
  integer :: i, j, step

  allocate(uold(0:n+1,0:n+1), u(0:n+1,0:n+1), unew(0:n+1,0:n+1))
  c = 1.0_dp
  dx = 1.0_dp/(n + 1)
  dt = 0.5_dp*dx/c
  r2 = (c*dt/dx)**2
  u = 0.0_dp
  do j = 1, n
    do i = 1, n
      x = i*dx
      y = j*dx
      u(i,j) = 50.0_dp*x*x*(1.0_dp - x)*y*(1.0_dp - y)
    end do
  end do
  uold = u
  unew = u

  !$acc data copy(u) copyin(uold, unew)
  do step = 1, nsteps
    !$acc kernels
    do j = 1, n
      do i = 1, n
        unew(i,j) = 2.0_dp*u(i,j) - uold(i,j) &
                  + r2*(u(i+1,j) + u(i-1,j) + u(i,j+1) + u(i,j-1) - 4.0_dp*u(i,j))
      end do
    end do
    uold = u
    u = unew
    !$acc end kernels
  end do
  !$acc end data

  print '(es24.16)', sum(u**2)*dx*dx
end program membrane
