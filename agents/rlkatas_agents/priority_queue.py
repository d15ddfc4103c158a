"""A priority queue in arrays, which compiled code can hold where it cannot hold `heapq`'s lists."""

import numpy as np

NONE = -1
SAVED_QUEUE = {f"queue_{name}": f"queue.{name}" for name in ("size", "heap", "place", "priority")}


class PriorityQueue:
    """A binary max-heap of the whole numbers below `n_keys`. Each is in it once at most."""

    def __init__(self, n_keys: int) -> None:
        self.size, self.heap = 0, np.zeros(n_keys, np.int32)
        self.place, self.priority = np.full(n_keys, NONE, np.int32), np.zeros(n_keys)

    def push(self, key: int, priority: float) -> None:
        """A key that is already waiting keeps the higher of its two priorities."""
        heap, at = self.heap, int(self.place[key])
        if at == NONE:
            at, self.size = self.size, self.size + 1
        elif priority <= self.priority[key]:
            return
        self.priority[key] = priority
        while at > 0 and self.priority[heap[(at - 1) // 2]] < priority:
            heap[at] = parent = heap[(at - 1) // 2]
            self.place[parent], at = at, (at - 1) // 2
        heap[at], self.place[key] = key, at

    def pop(self) -> int:
        """Take out the key with the highest priority."""
        heap, priority = self.heap, self.priority
        self.size = size = self.size - 1
        first, last, at, child = heap[0], heap[size], 0, 1
        while child < size:
            if child + 1 < size and priority[heap[child + 1]] > priority[heap[child]]:
                child += 1
            if priority[heap[child]] <= priority[last]:
                break
            heap[at], self.place[heap[child]] = heap[child], at
            at, child = child, 2 * child + 1
        heap[at], self.place[last] = last, at
        self.place[first] = NONE
        return int(first)
