package watch

import (
	"maps"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/util/resourceversion"
)

type objectKey struct{ namespace, name string }

func keyOf(object Object) objectKey {
	return objectKey{object.GetNamespace(), object.GetName()}
}

// store holds the objects. It uses resource versions to order watch events and the replies to our own writes.
type store[T Object] struct {
	// writing is held during a change and its callback. mu is held only to access the fields, so callbacks can read.
	writing  sync.Mutex
	onChange func(before, after T)

	mu       sync.RWMutex
	objects  map[objectKey]T
	endpoint endpoint
	watched  string // the resource version that the watch has reached
	latest   string // the highest resource version seen since the last list, in an event or the reply to a write
	health   error
	// audits are the comparisons with live reads that are under way, each with the keys that changed since it began.
	audits map[*audit]map[objectKey]bool
}

// Get returns one object. The namespace of a cluster-scoped kind is "".
func (s *store[T]) Get(namespace, name string) (T, bool) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	object, found := s.objects[objectKey{namespace, name}]
	return object, found
}

// All returns every object, in no particular order.
func (s *store[T]) All() []T {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return slices.Collect(maps.Values(s.objects))
}

// Observe stores the reply to a write, so that the next read sees the write without waiting for the watch. It ignores a
// reply that is no newer than the last watch event.
func (s *store[T]) Observe(object T) {
	s.writing.Lock()
	defer s.writing.Unlock()
	if newer(object.GetResourceVersion(), s.position()) {
		s.put(object)
	}
}

func (s *store[T]) position() string {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.watched
}

func (s *store[T]) advance(resourceVersion string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.watched, s.latest = resourceVersion, later(s.latest, resourceVersion)
}

func (s *store[T]) latestVersion() string {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.latest
}

func (s *store[T]) apply(object T, deleted bool) {
	s.writing.Lock()
	defer s.writing.Unlock()
	defer s.advance(object.GetResourceVersion()) // Last, so that an audit never sees a position ahead of the objects.
	if !deleted {
		s.put(object)
		return
	}
	stored, found := s.Get(object.GetNamespace(), object.GetName())
	if found && !newer(stored.GetResourceVersion(), object.GetResourceVersion()) {
		s.swap(keyOf(stored), stored, nil)
	}
}

// replace makes the store match a list, even where a stored object looks newer: resource versions go back when etcd is
// restored.
func (s *store[T]) replace(listed listResult[T]) {
	s.writing.Lock()
	defer s.writing.Unlock()
	s.mu.Lock()
	s.endpoint = listed.endpoint
	s.audits = nil // None begins until the store is whole again.
	gone := maps.Clone(s.objects)
	s.mu.Unlock()

	// Additions go first, so that nothing looks unused in between.
	for _, object := range listed.objects {
		key := keyOf(object)
		s.swap(key, gone[key], &object)
		delete(gone, key)
	}
	for key, object := range gone {
		s.swap(key, object, nil)
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	s.watched, s.latest = listed.resourceVersion, listed.resourceVersion
	s.audits = map[*audit]map[objectKey]bool{}
}

func (s *store[T]) put(object T) {
	stored, found := s.Get(object.GetNamespace(), object.GetName())
	version := object.GetResourceVersion()
	if found && (stored.GetResourceVersion() == version || newer(stored.GetResourceVersion(), version)) {
		return
	}
	s.swap(keyOf(object), stored, &object)
}

// swap stores next, or removes the key if next is nil, and then calls onChange.
func (s *store[T]) swap(key objectKey, before T, next *T) {
	var after T
	s.mu.Lock()
	if next == nil {
		delete(s.objects, key)
	} else {
		after = *next
		s.objects[key], s.latest = after, later(s.latest, after.GetResourceVersion())
	}
	for _, changed := range s.audits {
		changed[key] = true
	}
	s.mu.Unlock()
	if s.onChange != nil {
		s.onChange(before, after)
	}
}

// newer reports whether a is later than b. It is false for versions that cannot be compared, as from an aggregated API.
func newer(a, b string) bool {
	order, err := resourceversion.CompareResourceVersion(a, b)
	return err == nil && order > 0
}

func later(a, b string) string {
	if newer(a, b) {
		return a
	}
	return b
}
