program wrong_operator
  implicit none
  integer, parameter :: n = 40
  real :: a(n,n), top, low, total, row
  integer :: i, j, flag
  logical :: all_set, same
  a = 2; top = 0; low = 9; total = 0; flag = 0; all_set = .true.; same = .true.
  !$acc parallel loop reduction(+:top) ! wrong-reduction
  do j = 1, n
    !$acc loop reduction(+:top)
    do i = 1, n
      top = max(top, a(i,j))
    end do
  end do
  !$acc parallel loop reduction(max:low) reduction(.or.:all_set) ! wrong-reduction
  do i = 1, n
    if (a(i,1) < low) low = a(i,1)
    all_set = all_set .and. a(i,1) > 0
  end do
  !$acc parallel loop reduction(max:flag) ! wrong-reduction
  do i = 1, n
    flag = ior(flag, mod(i, 2))
  end do
  !$acc parallel loop reduction(max:top) reduction(+:total) reduction(.eqv.:same) private(row)
  do j = 1, n
    row = 0
    !$acc loop reduction(+:row)
    do i = 1, n
      row = row + a(i,j)
    end do
    top = max(top, row)
    total = total - row
    same = same .eqv. row > 0
  end do
  print *, top, low, total, flag, all_set, same
end program
