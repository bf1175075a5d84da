package record

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"sync"
)

// maxDecodedBytes is several times the JSON of the largest record that fits an annotation.
const maxDecodedBytes = 16 << 20

// compressors are reused, because each allocates about a megabyte.
var compressors = sync.Pool{New: func() any { return gzip.NewWriter(nil) }}

// Encode returns the record as base64 of gzipped JSON. Plain JSON would not fit an annotation at 10,000 clusters.
func (r Record) Encode() string {
	var packed bytes.Buffer
	compressor, _ := compressors.Get().(*gzip.Writer)
	defer compressors.Put(compressor)
	compressor.Reset(&packed)
	_ = json.NewEncoder(compressor).Encode(r) // Strings and numbers always encode, and a buffer takes everything.
	_ = compressor.Close()
	return base64.StdEncoding.EncodeToString(packed.Bytes())
}

// Decode reads the record of the named rollout. It returns the zero Record if there is none, or if it is another's.
func Decode(annotation, rollout string) (Record, error) {
	if annotation == "" {
		return Record{}, nil
	}
	read, err := unpack(annotation)
	switch {
	case err != nil:
		return Record{}, fmt.Errorf("the record annotation cannot be read: %w", err)
	case read.Name != rollout:
		return Record{}, nil
	}
	return read, nil
}

func unpack(annotation string) (read Record, _ error) {
	unpacked, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, strings.NewReader(annotation)))
	if err != nil {
		return Record{}, err
	}
	text, err := io.ReadAll(io.LimitReader(unpacked, maxDecodedBytes)) // The checksum is only tested at the end.
	if err == nil {
		err = json.Unmarshal(text, &read)
	}
	return read, err
}
