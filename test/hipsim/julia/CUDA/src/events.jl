const EVENT_DISABLE_TIMING = 2

mutable struct CuEvent
    const handle::Ptr{Cvoid}
    const ctx::CuContext
end

function CuEvent(flags::Integer = 0)
    handle = Ref(C_NULL)
    context!(() -> @driver(cuEventCreate(handle::Ptr{Ptr{Cvoid}}, flags::Cuint)), context())
    return finalizer(CuEvent(handle[], context())) do event
        context!(() -> @driver(cuEventDestroy_v2(event.handle::Ptr{Cvoid})), event.ctx)
    end
end

cuEventRecord(event::CuEvent, stream::CuStream) =
    @driver cuEventRecord(event.handle::Ptr{Cvoid}, stream.handle::Ptr{Cvoid})

cuStreamWaitEvent(stream::CuStream, event::CuEvent, flags::Integer) =
    @driver cuStreamWaitEvent(stream.handle::Ptr{Cvoid}, event.handle::Ptr{Cvoid}, flags::Cuint)

const GATHERERS = Dict{CuContext,CuStream}()

"""
Capture all the work of a context. The simulated driver lacks this, so a stream of the lowest
priority, which shares no queue with the program's, waits for each of the package's.
"""
function cuCtxRecordEvent(ctx::CuContext, event::CuEvent)
    driver_version() >= v"12.5" || error("could not load symbol \"cuCtxRecordEvent\"")
    gatherer = get!(() -> CuStream(; flags = STREAM_NON_BLOCKING, priority = 1), GATHERERS, ctx)
    for stream in [reference.value for reference in STREAMS]
        stream !== nothing && isvalid(stream) && stream.ctx == ctx || continue
        cuEventRecord(event, stream)
        cuStreamWaitEvent(gatherer, event, 0)
    end
    return cuEventRecord(event, gatherer)
end
