! Short arrays that are made and freed in a loop, and some that outlive their iteration.
module vectors
  implicit none
  type holder
    integer, pointer :: values(:) => null()
  end type
contains
  pure function cross(a, b) result(c)
    integer, intent(in) :: a(3), b(3)
    integer :: c(3), turned(3)
    turned = [a(2), a(3), a(1)]
    c = turned*[b(3), b(1), b(2)] - [a(3), a(1), a(2)]*[b(2), b(3), b(1)]
  end function
end module

program locals
  use vectors
  implicit none
  type(holder) :: kept(12)
  integer, pointer :: fresh(:)
  integer, allocatable :: now(:), before(:)
  integer :: i, total(3)
  total = 1
  do i = 1, 20
    total = mod(total + cross(cross(total, [i, 2, 3]), cross([1, i, 1], total)), 97)
  end do
  print '(3i6)', total
  do i = 1, 12
    allocate(fresh(2))
    fresh = [i, i*i]
    if (mod(i, 3) == 0) then
      kept(i)%values => fresh
      cycle
    end if
    deallocate(fresh)
  end do
  print '(8i6)', (kept(i)%values, i = 3, 12, 3)
  before = [0, 1]
  do i = 1, 12
    allocate(now(2))
    now(1) = before(2)
    now(2) = sum(before)
    call move_alloc(now, before)
  end do
  print '(2i6)', before
end program
