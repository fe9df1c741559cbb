"Lets Gangway use an `OffsetArray` in place."
module GangwayOffsetArraysExt

using Gangway: Gangway
using OffsetArrays: OffsetArray

@inline Gangway.unwrap(A::OffsetArray) = parent(A)

end
