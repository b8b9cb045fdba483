! `fault` chooses as in faults.c.
program faults
  implicit none
  integer, parameter :: fault = 1
  real(8) :: u(64), w(64)
  real(8), allocatable :: vast(:,:,:)
  real(8), pointer :: owner(:), other(:)
  character(40) :: why
  integer :: i, step, status
  u = [(mod(i, 2), i = 1, 64)]
  w = u
  print *, 'begun'
  do while (fault == 1)
  end do
  do while (fault == 3)
    print '(i2000)', fault
  end do
  if (fault == 4) print *, deeper(0)
  if (fault == 5) then
    allocate(owner(4))
    other => owner
    deallocate(owner)
    other = 1
  end if
  step = 0
  do while (fault == 2 .or. (fault == 6 .and. step < 400))
    !$acc kernels
    w(2:63) = u(2:63) + 9*(u(1:62) - 2*u(2:63) + u(3:64))
    u(2:63) = w(2:63)
    !$acc end kernels
    step = step + 1
  end do
  if (fault == 6) print *, u(30) - u(32)
  if (fault == 7) then
    allocate(vast(100000, 100000, 100000), source=1d0, stat=status, errmsg=why)
    print *, status, allocated(vast), why
  end if
  print *, 'ended'
contains
  recursive integer function deeper(n) result(depth)
    integer, intent(in) :: n
    depth = deeper(n + 1) + 1
  end function
end program
