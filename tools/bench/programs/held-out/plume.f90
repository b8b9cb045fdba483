! A tracer carried through a box by the wind, by upwind differences in a module's subroutine.
module transport
  implicit none
contains
  subroutine advect(q, qnew, u, v, w, dt)
    real, intent(in) :: q(:,:,:), u(:,:,:), v(:,:,:), w(:,:,:), dt
    real, intent(inout) :: qnew(:,:,:)
    real :: fx, fy, fz
    integer :: i, j, k

    !$acc parallel loop collapse(3) private(fx, fy, fz) present(q, qnew, u, v, w)
    do k = 2, size(q, 3) - 1
      do j = 2, size(q, 2) - 1
        do i = 2, size(q, 1) - 1
          fx = max(u(i,j,k), 0.0)*(q(i,j,k) - q(i-1,j,k)) + min(u(i,j,k), 0.0)*(q(i+1,j,k) - q(i,j,k))
          fy = max(v(i,j,k), 0.0)*(q(i,j,k) - q(i,j-1,k)) + min(v(i,j,k), 0.0)*(q(i,j+1,k) - q(i,j,k))
          fz = max(w(i,j,k), 0.0)*(q(i,j,k) - q(i,j,k-1)) + min(w(i,j,k), 0.0)*(q(i,j,k+1) - q(i,j,k))
          qnew(i,j,k) = q(i,j,k) - dt*(fx + fy + fz)
        end do
      end do
    end do
  end subroutine advect
end module transport

program plume
  use transport
  implicit none
  integer, parameter :: n = 0, nsteps = 0
  real, allocatable :: q(:,:,:), qnew(:,:,:), u(:,:,:), v(:,:,:), w(:,:,:)
  real(8) :: total
  integer :: i, j, k, step

  allocate(q(n,n,n), qnew(n,n,n), u(n,n,n), v(n,n,n), w(n,n,n))
  do k = 1, n
    do j = 1, n
      do i = 1, n
        q(i,j,k) = 1.0 + mod(i + 2*j + 3*k, 5)
        u(i,j,k) = 0.5 - real(j)/n
        v(i,j,k) = real(i)/n - 0.5
        w(i,j,k) = 0.125
      end do
    end do
  end do
  qnew = q

  !$acc data copy(q) copyin(qnew, u, v, w)
  do step = 1, nsteps
    call advect(q, qnew, u, v, w, 0.25)
    call advect(qnew, q, u, v, w, 0.25)
  end do
  !$acc end data

  total = 0.0d0
  do k = 1, n
    do j = 1, n
      do i = 1, n
        total = total + (q(i,j,k) - 3.0)**2
      end do
    end do
  end do
  print '(es24.16)', total
end program plume
