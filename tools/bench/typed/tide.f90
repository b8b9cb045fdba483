! Shallow water in a basin with an island, and a dye that the flow carries.
module basin
  implicit none
  integer, parameter :: dp = kind(1d0)
  integer, parameter :: nx = 200, ny = 160
  integer, parameter :: nsteps = 2000, report_every = 250
  real(dp), parameter :: gravity = 9.81_dp, spin = 1d-4, drag = 2.5d-3
  real(dp), parameter :: dx = 500.0_dp, dy = 500.0_dp, dt = 4.0_dp
  real(dp), parameter :: pi = 4*atan(1.0_dp)

  type :: summary
    real(dp) :: volume, energy, fastest, dye
    integer :: wet
  end type

  type :: gauge
    character(12) :: name
    integer :: i, j
    real(dp) :: lowest = huge(1.0_dp), highest = -huge(1.0_dp)
  end type

contains

  subroutine shape_floor(depth, wet)
    real(dp), intent(out) :: depth(0:nx+1, 0:ny+1)
    logical, intent(out) :: wet(0:nx+1, 0:ny+1)
    real(dp) :: x, y, island
    integer :: i, j
    do j = 0, ny + 1
      do i = 0, nx + 1
        x = real(i, dp)/nx
        y = real(j, dp)/ny
        island = 60*exp(-((x - 0.6_dp)**2 + (y - 0.5_dp)**2)/0.005_dp)
        depth(i, j) = 40 - 15*x - island
      end do
    end do
    wet = depth > 1
    wet(:, 0) = .false.
    wet(:, ny+1) = .false.
    wet(nx+1, :) = .false.
    where (.not. wet) depth = 1
  end subroutine

  subroutine release_dye(dye, wet)
    real(dp), intent(out) :: dye(0:nx+1, 0:ny+1)
    logical, intent(in) :: wet(0:nx+1, 0:ny+1)
    integer :: i, j
    dye = 0
    do j = ny/3, 2*ny/3
      do i = nx/5, nx/4
        if (wet(i, j)) dye(i, j) = 1
      end do
    end do
  end subroutine

  pure real(dp) function tide_at(time)
    !$acc routine seq
    real(dp), intent(in) :: time
    tide_at = 0.75_dp*sin(2*pi*time/44712) + 0.2_dp*sin(2*pi*time/43200)
  end function

  pure real(dp) function upwind(speed, behind, ahead)
    !$acc routine seq
    real(dp), intent(in) :: speed, behind, ahead
    if (speed > 0) then
      upwind = speed*behind
    else
      upwind = speed*ahead
    end if
  end function

  subroutine open_boundary(h, time)
    real(dp), intent(inout) :: h(0:nx+1, 0:ny+1)
    real(dp), intent(in) :: time
    integer :: j
    !$acc parallel loop present(h)
    do j = 1, ny
      h(0, j) = tide_at(time)
    end do
  end subroutine

  subroutine push_east(un, u, v, h, depth, wet)
    real(dp), intent(inout) :: un(0:nx+1, 0:ny+1)
    real(dp), intent(in), dimension(0:nx+1, 0:ny+1) :: u, v, h, depth
    logical, intent(in) :: wet(0:nx+1, 0:ny+1)
    real(dp) :: across, speed, slope
    integer :: i, j
    !$acc parallel loop collapse(2) private(across, speed, slope) default(present)
    do j = 1, ny
      do i = 0, nx
        across = 0.25_dp*(v(i, j) + v(i+1, j) + v(i, j-1) + v(i+1, j-1))
        speed = sqrt(u(i, j)**2 + across**2)
        slope = (h(i+1, j) - h(i, j))/dx
        if (wet(i, j) .and. wet(i+1, j)) then
          un(i, j) = u(i, j) + dt*(spin*across - gravity*slope &
                                   - drag*speed*u(i, j)/depth(i, j))
        else
          un(i, j) = 0
        end if
      end do
    end do
  end subroutine

  subroutine push_north(vn, u, v, h, depth, wet)
    real(dp), intent(inout) :: vn(0:nx+1, 0:ny+1)
    real(dp), intent(in), dimension(0:nx+1, 0:ny+1) :: u, v, h, depth
    logical, intent(in) :: wet(0:nx+1, 0:ny+1)
    real(dp) :: across, speed, slope
    integer :: i, j
    !$acc parallel loop collapse(2) private(across, speed, slope) default(present)
    do j = 1, ny
      do i = 1, nx
        across = 0.25_dp*(u(i, j) + u(i-1, j) + u(i, j+1) + u(i-1, j+1))
        speed = sqrt(v(i, j)**2 + across**2)
        slope = (h(i, j+1) - h(i, j))/dy
        vn(i, j) = merge(v(i, j) - dt*(spin*across + gravity*slope &
                                       + drag*speed*v(i, j)/depth(i, j)), &
                         0.0_dp, wet(i, j) .and. wet(i, j+1))
      end do
    end do
  end subroutine

  subroutine fluxes(fx, fy, u, v, h, depth)
    real(dp), intent(inout), dimension(0:nx+1, 0:ny+1) :: fx, fy
    real(dp), intent(in), dimension(0:nx+1, 0:ny+1) :: u, v, h, depth
    integer :: i, j
    !$acc parallel loop collapse(2) default(present)
    do j = 0, ny
      do i = 0, nx
        fx(i, j) = upwind(u(i, j), depth(i, j) + h(i, j), depth(i+1, j) + h(i+1, j))
        fy(i, j) = upwind(v(i, j), depth(i, j) + h(i, j), depth(i, j+1) + h(i, j+1))
      end do
    end do
  end subroutine

  subroutine raise_surface(h, fx, fy)
    real(dp), intent(inout) :: h(0:nx+1, 0:ny+1)
    real(dp), intent(in), dimension(0:nx+1, 0:ny+1) :: fx, fy
    !$acc kernels default(present)
    h(1:nx, 1:ny) = h(1:nx, 1:ny) &
      - dt*(fx(1:nx, 1:ny) - fx(0:nx-1, 1:ny))/dx &
      - dt*(fy(1:nx, 1:ny) - fy(1:nx, 0:ny-1))/dy
    !$acc end kernels
  end subroutine

  subroutine carry(dye, work, u, v)
    real(dp), intent(inout), dimension(0:nx+1, 0:ny+1) :: dye, work
    real(dp), intent(in), dimension(0:nx+1, 0:ny+1) :: u, v
    real(dp) :: east, west, north, south, spread
    integer :: i, j
    !$acc parallel loop collapse(2) private(east, west, north, south, spread) default(present)
    do j = 1, ny
      do i = 1, nx
        east = upwind(u(i, j), dye(i, j), dye(i+1, j))
        west = upwind(u(i-1, j), dye(i-1, j), dye(i, j))
        north = upwind(v(i, j), dye(i, j), dye(i, j+1))
        south = upwind(v(i, j-1), dye(i, j-1), dye(i, j))
        spread = dye(i+1, j) + dye(i-1, j) + dye(i, j+1) + dye(i, j-1) - 4*dye(i, j)
        work(i, j) = dye(i, j) - dt*((east - west)/dx + (north - south)/dy) + 0.001_dp*spread
      end do
    end do
    !$acc parallel loop collapse(2) default(present)
    do j = 1, ny
      do i = 1, nx
        dye(i, j) = max(0.0_dp, work(i, j))
      end do
    end do
  end subroutine

  function measure(h, u, v, dye, depth, wet) result(found)
    real(dp), intent(in), dimension(0:nx+1, 0:ny+1) :: h, u, v, dye, depth
    logical, intent(in) :: wet(0:nx+1, 0:ny+1)
    type(summary) :: found
    real(dp) :: volume, energy, fastest, stain
    integer :: i, j, cells
    volume = 0
    energy = 0
    fastest = 0
    stain = 0
    cells = 0
    !$acc parallel loop collapse(2) default(present) &
    !$acc reduction(+:volume, energy, stain, cells) reduction(max:fastest)
    do j = 1, ny
      do i = 1, nx
        if (.not. wet(i, j)) cycle
        volume = volume + h(i, j)*dx*dy
        energy = energy + 0.5_dp*(gravity*h(i, j)**2 + depth(i, j)*(u(i, j)**2 + v(i, j)**2))
        fastest = max(fastest, abs(u(i, j)), abs(v(i, j)))
        stain = stain + dye(i, j)
        cells = cells + 1
      end do
    end do
    found = summary(volume, energy, fastest, stain, cells)
  end function

  subroutine read_gauges(gauges, h)
    type(gauge), intent(inout) :: gauges(:)
    real(dp), intent(in) :: h(0:nx+1, 0:ny+1)
    integer :: k
    do k = 1, size(gauges)
      associate (it => gauges(k))
        it%lowest = min(it%lowest, h(it%i, it%j))
        it%highest = max(it%highest, h(it%i, it%j))
      end associate
    end do
  end subroutine

  subroutine print_row(step, found)
    integer, intent(in) :: step
    type(summary), intent(in) :: found
    write (*, '(i7, f9.2, 2es13.4, f9.4, f11.2)') &
      step, step*dt/3600, found%volume, found%energy, found%fastest, found%dye
  end subroutine

  subroutine draw(dye, wet)
    real(dp), intent(in) :: dye(0:nx+1, 0:ny+1)
    logical, intent(in) :: wet(0:nx+1, 0:ny+1)
    character(*), parameter :: shades = ' .:*@'
    character(40) :: row
    integer :: i, j, k, level
    do j = ny, 1, -max(1, ny/12)
      do k = 1, len(row)
        i = max(1, k*nx/len(row))
        level = 1 + min(4, int(5*dye(i, j)))
        row(k:k) = shades(level:level)
        if (.not. wet(i, j)) row(k:k) = '#'
      end do
      print '(3a)', '|', row, '|'
    end do
  end subroutine

end module

program tide
  use basin
  implicit none
  real(dp), allocatable, dimension(:,:) :: h, u, v, un, vn, fx, fy, dye, work, depth
  logical, allocatable :: wet(:,:)
  type(gauge) :: gauges(3)
  type(summary) :: found
  real(dp) :: courant
  integer :: step, k

  allocate(h(0:nx+1, 0:ny+1), source=0.0_dp)
  allocate(u, v, un, vn, fx, fy, work, source=h)
  allocate(dye, depth, mold=h)
  allocate(wet(0:nx+1, 0:ny+1))

  call shape_floor(depth, wet)
  call release_dye(dye, wet)

  gauges(1)%name = 'mouth'
  gauges(2)%name = 'strait'
  gauges(3)%name = 'head'
  do k = 1, size(gauges)
    gauges(k)%i = 1 + (k - 1)*(nx - 1)/2
    gauges(k)%j = ny/4
  end do

  courant = sqrt(gravity*maxval(depth))*dt/min(dx, dy)
  print '(a, i0, a, i0)', 'Cells: ', nx, ' x ', ny
  print '(a, f6.3)', 'Courant number: ', courant
  print '(a7, a9, 2a13, a9, a11)', 'step', 'hours', 'volume', 'energy', 'speed', 'dye'

  !$acc data copy(h, dye) copyin(u, v, un, vn, fx, fy, depth, wet) create(work)
  do step = 1, nsteps
    call open_boundary(h, step*dt)
    call push_east(un, u, v, h, depth, wet)
    call push_north(vn, u, v, h, depth, wet)

    !$acc kernels
    u(:,:) = un
    v(:,:) = vn
    !$acc end kernels

    call fluxes(fx, fy, u, v, h, depth)
    call raise_surface(h, fx, fy)
    call carry(dye, work, u, v)

    if (mod(step, report_every) == 0) then
      found = measure(h, u, v, dye, depth, wet)
      call print_row(step, found)
      !$acc update self(h)
      print '(a, f9.4)', 'At the mouth: ', h(1, ny/4)
      call read_gauges(gauges, h)
    end if
  end do
  !$acc end data

  print '(/, a)', 'Gauges, in metres'
  do k = 1, size(gauges)
    print '(2x, a, 2f9.4)', gauges(k)%name, gauges(k)%lowest, gauges(k)%highest
  end do

  print '(/, a, i0, a)', 'Dye over ', found%wet, ' wet cells'
  call draw(dye, wet)

  deallocate(h, u, v, un, vn, fx, fy)
  deallocate(dye, work, depth, wet)
end program
