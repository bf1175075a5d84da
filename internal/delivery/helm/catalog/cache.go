package catalog

import (
	"slices"
	"sync"
)

// cache keeps the most recently used archives, so that retries need no server.
type cache struct {
	mu          sync.Mutex
	size, limit int64
	archives    map[Reference][]byte
	byUse       []Reference // the least recent first
}

func (c *cache) get(ref Reference) ([]byte, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	archive, found := c.archives[ref]
	return archive, found
}

// put stores an archive as the most recently used, and evicts others to make room.
func (c *cache) put(ref Reference, archive []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if int64(len(archive)) > c.limit {
		return
	}
	c.drop(ref)
	c.archives[ref], c.byUse = archive, append(c.byUse, ref)
	c.size += int64(len(archive))
	for c.size > c.limit {
		c.drop(c.byUse[0])
	}
}

func (c *cache) drop(ref Reference) {
	c.size -= int64(len(c.archives[ref]))
	delete(c.archives, ref)
	c.byUse = slices.DeleteFunc(c.byUse, func(other Reference) bool { return other == ref })
}
