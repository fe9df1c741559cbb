"""The operations, each of which exists in every mode and every language.

After a change here, run ci/generate. model.py says what the columns and the keywords mean.
"""

from .model import EQUAL, LIST, NONE, ONE, VARIED, at_root, off_root
from .model import Operation as Op

P2P, MOVE, REDUCE, REDUCE_SCATTER = "P2P", "MOVE", "REDUCE", "REDUCE_SCATTER"

# fmt: off
OPERATIONS = [
    #   name             class   send             recv             arguments
    Op("send",           P2P,    ONE,             NONE,            "send dest tag"),
    Op("ssend",          P2P,    ONE,             NONE,            "send dest tag",
       since="1.1", synchronous=True),
    Op("recv",           P2P,    NONE,            ONE,             "recv source tag"),
    Op("sendrecv",       P2P,    ONE,             ONE,
       "send dest send_tag recv source recv_tag"),

    Op("barrier",        MOVE,   NONE,            NONE,            ""),
    Op("bcast",          MOVE,   at_root(ONE),    off_root(ONE),   "view root"),
    Op("gather",         MOVE,   ONE,             at_root(EQUAL),  "send recv? root"),
    Op("gatherv",        MOVE,   ONE,             at_root(VARIED),
       "send recv? counts? starts? root"),
    Op("scatter",        MOVE,   at_root(EQUAL),  ONE,             "send? recv root"),
    Op("scatterv",       MOVE,   at_root(VARIED), ONE,
       "send? counts? starts? recv root"),
    Op("allgather",      MOVE,   ONE,             EQUAL,           "send recv"),
    Op("allgatherv",     MOVE,   ONE,             VARIED,          "send recv counts starts?"),
    Op("alltoall",       MOVE,   EQUAL,           EQUAL,           "send recv"),
    Op("alltoallv",      MOVE,   VARIED,          VARIED,
       "send send_counts? send_starts? recv recv_counts recv_starts?"),
    Op("alltoallw",      MOVE,   LIST,            LIST,            "sends recvs view_size",
       travels_as="alltoallv"),

    Op("neighbor_alltoallv",  MOVE, VARIED,       VARIED,
       "send send_counts send_starts? recv recv_counts recv_starts?", since="1.1", neighbours=True),
    Op("neighbor_alltoall",   MOVE, EQUAL,        EQUAL,           "send recv",
       since="1.1", neighbours=True, travels_as="neighbor_alltoallv"),
    Op("neighbor_allgather",  MOVE, ONE,          EQUAL,           "send recv",
       since="1.1", neighbours=True, travels_as="neighbor_alltoallv"),
    Op("neighbor_allgatherv", MOVE, ONE,          VARIED,          "send recv counts starts?",
       since="1.1", neighbours=True, travels_as="neighbor_alltoallv"),

    Op("reduce",         REDUCE, ONE,             at_root(ONE),    "send recv? op root"),
    Op("allreduce",      REDUCE, ONE,             ONE,             "send recv op"),
    Op("reduce_scatter", REDUCE_SCATTER, VARIED,  ONE,             "send recv counts? op",
       without_counts="reduce_scatter_block"),
    Op("scan",           REDUCE, ONE,             ONE,             "send recv op"),
    Op("exscan",         REDUCE, ONE,             ONE,             "send recv op"),
]
# fmt: on
