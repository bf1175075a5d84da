package watch

import (
	"bytes"
	"crypto/sha256"
	"sync"
)

// remembered is more than the number of writes that are under way at once.
const remembered = 32

// remembering spares the second decoding of an object that we wrote: the reply and the watch bring the same bytes.
func remembering[T Object](decode Decoder[T]) Decoder[T] {
	var (
		mu      sync.Mutex
		sums    [remembered][sha256.Size]byte
		objects [remembered]T
		oldest  int
	)
	return func(raw []byte) (T, error) {
		sum := sha256.Sum256(bytes.TrimSpace(raw))
		mu.Lock()
		defer mu.Unlock()
		for i := range sums {
			if sums[i] == sum {
				return objects[i], nil
			}
		}
		object, err := decode(raw)
		if err == nil {
			sums[oldest], objects[oldest], oldest = sum, object, (oldest+1)%remembered
		}
		return object, err
	}
}
