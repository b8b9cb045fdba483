! Implicit steps of the heat equation, each solved by conjugate gradients with no stored matrix.
program gradients
  implicit none
  integer, parameter :: n = 0, nsteps = 0
  integer, parameter :: maxit = 10
  real(8), parameter :: k = 2.0d0
  real(8), allocatable :: x(:,:), r(:,:), p(:,:), ap(:,:)
  real(8) :: alpha, beta, rr, rrnew, pap
  integer :: i, j, it, step

  allocate(x(n,n), r(n,n), p(n,n), ap(n,n))
  x = 0.0d0; r = 0.0d0; p = 0.0d0; ap = 0.0d0
  do j = 2, n - 1
    do i = 2, n - 1
      x(i,j) = 1.0d0 + mod(i + 2*j, 7)
    end do
  end do

  !$acc data copy(x) copyin(r, p, ap)
  do step = 1, nsteps
    ! The old field is both the right-hand side and the first guess.
    rr = 0.0d0
    !$acc parallel loop collapse(2) reduction(+:rr)
    do j = 2, n - 1
      do i = 2, n - 1
        r(i,j) = k*(x(i-1,j) + x(i+1,j) + x(i,j-1) + x(i,j+1) - 4.0d0*x(i,j))
        p(i,j) = r(i,j)
        rr = rr + r(i,j)*r(i,j)
      end do
    end do

    do it = 1, maxit
      pap = 0.0d0
      !$acc parallel loop collapse(2) reduction(+:pap)
      do j = 2, n - 1
        do i = 2, n - 1
          ap(i,j) = (1.0d0 + 4.0d0*k)*p(i,j) - k*(p(i-1,j) + p(i+1,j) + p(i,j-1) + p(i,j+1))
          pap = pap + p(i,j)*ap(i,j)
        end do
      end do
      alpha = rr/pap

      rrnew = 0.0d0
      !$acc parallel loop collapse(2) reduction(+:rrnew)
      do j = 2, n - 1
        do i = 2, n - 1
          x(i,j) = x(i,j) + alpha*p(i,j)
          r(i,j) = r(i,j) - alpha*ap(i,j)
          rrnew = rrnew + r(i,j)*r(i,j)
        end do
      end do
      if (sqrt(rrnew) < 1.0d-10) exit
      beta = rrnew/rr
      rr = rrnew

      !$acc parallel loop collapse(2)
      do j = 2, n - 1
        do i = 2, n - 1
          p(i,j) = r(i,j) + beta*p(i,j)
        end do
      end do
    end do
  end do
  !$acc end data

  print '(es24.16)', sum(x**2)
end program gradients
