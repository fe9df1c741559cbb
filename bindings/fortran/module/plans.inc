! Running persistent requests, and making exchange plans and halos.

interface
    subroutine gw_start(persistent, stat, errmsg, stream) bind(c, name="gwf2_start")
        include "stat.inc"
        type(gw_request), intent(in) :: persistent
        ANY_FORM, intent(in), optional :: stream
    end subroutine

    subroutine gw_run(persistent, envelope, stat, errmsg, stream) bind(c, name="gwf2_run")
        include "stat.inc"
        type(gw_request), intent(in) :: persistent
        type(gw_envelope), intent(out), optional :: envelope
        ANY_FORM, intent(in), optional :: stream
    end subroutine

    subroutine gw_startall(persistent, stat, errmsg, stream) bind(c, name="gwf2_startall")
        include "stat.inc"
        type(gw_request), contiguous, intent(in) :: persistent(:)
        ANY_FORM, intent(in), optional :: stream
    end subroutine

    subroutine gw_enqueue(persistent, stream, request, stat, errmsg) bind(c, name="gwf2_enqueue")
        include "stat.inc"
        type(gw_request), intent(in) :: persistent
        ANY_FORM, intent(in) :: stream
        type(gw_request), intent(out), optional :: request
    end subroutine

    !> `from` and `to` are one array each, or vectors of gw_view to swap several at once.
    !> A plan needs no `from` if `to` replaces all that it was made with, in their order.
    subroutine gw_rebind(persistent, from, to, stat, errmsg) bind(c, name="gwf2_rebind")
        include "stat.inc"
        type(gw_request), intent(in) :: persistent
        BUFFER, optional :: from
        BUFFER :: to
    end subroutine

    !> `links` is one link or a vector of them. With `op`, what arrives is combined into the receiver.
    subroutine gw_exchange_init(links, tag, comm, plan, stat, errmsg, op) &
        bind(c, name="gwf2_exchange_init")
        include "stat.inc"
        type(gw_link), intent(in) :: links(..)
        ANY_FORM, intent(in) :: tag
        ANY_FORM, intent(in) :: comm
        type(gw_request), intent(out) :: plan
        ANY_FORM, intent(in), optional :: op
    end subroutine

    !> `fields` is one field or a vector of them. `axes` has a flag for each axis of the grid.
    subroutine gw_halo_init(fields, tag, cart, plan, stat, errmsg, axes, corners) &
        bind(c, name="gwf2_halo_init")
        include "stat.inc"
        type(gw_field), intent(in) :: fields(..)
        ANY_FORM, intent(in) :: tag
        ANY_FORM, intent(in) :: cart
        type(gw_request), intent(out) :: plan
        FLAG, intent(in), optional :: axes, corners
    end subroutine

    !> Collective and blocking: fill the halos now, with a plan that `cart` keeps.
    subroutine gw_halo_update(fields, cart, stat, errmsg, stream, axes, corners) &
        bind(c, name="gwf2_halo_update")
        include "stat.inc"
        type(gw_field), intent(in) :: fields(..)
        ANY_FORM, intent(in) :: cart
        ANY_FORM, intent(in), optional :: stream
        FLAG, intent(in), optional :: axes, corners
    end subroutine
end interface

interface gw_link
    !> Indices count from `lower`, or 1, along dimension `dim`, or through all elements in order.
    type(gw_link) function gwf2_link(peer, send, recv, stat, errmsg, send_tag, recv_tag, &
                                     send_indices, recv_indices, dim, lower) bind(c)
        include "stat.inc"
        ANY_FORM, intent(in) :: peer
        BUFFER, intent(in), optional :: send
        BUFFER, optional :: recv
        ANY_FORM, intent(in), optional :: send_tag, recv_tag, send_indices, recv_indices, dim, lower
    end function
end interface

interface gw_field
    !> `width`, `overlap`, `layers` and `grid_size` are one integer, or one for each axis of the grid.
    !> The grid splits the dimensions of `array` from `first_dim` on, or else `array_dims`, which has
    !> 0 for an axis that the array lacks.
    type(gw_field) function gwf2_field(array, width, stat, errmsg, overlap, first_dim, array_dims, &
                                       layers, grid_size) bind(c)
        include "stat.inc"
        BUFFER :: array
        ANY_FORM, intent(in) :: width
        ANY_FORM, intent(in), optional :: overlap
        ANY_FORM, intent(in), optional :: first_dim
        ANY_FORM, intent(in), optional :: array_dims, layers, grid_size
    end function
end interface
