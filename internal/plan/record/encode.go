package record

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"io"
	"strings"
	"sync"
)

// maxDecodedBytes is several times the JSON of the largest record that fits an annotation.
const maxDecodedBytes = 16 << 20

// format is that of the records that Encode writes.
const format = 3

// encoded is the JSON of a record. Format 2 has no number.
type encoded struct {
	Format int `json:"format"`
	Record
}

// compressors are reused, because each allocates about a megabyte.
var compressors = sync.Pool{New: func() any { return gzip.NewWriter(nil) }}

// Encode returns the record as base64 of gzipped JSON. As plain JSON, a thousand clusters would not fit an annotation.
func (r Record) Encode() string {
	var packed bytes.Buffer
	compressor, _ := compressors.Get().(*gzip.Writer)
	defer compressors.Put(compressor)
	compressor.Reset(&packed)
	_ = json.NewEncoder(compressor).Encode(encoded{format, r}) // Strings and numbers always encode, and a buffer takes everything.
	_ = compressor.Close()
	return base64.StdEncoding.EncodeToString(packed.Bytes())
}

// Decode reads the record of the named rollout. It returns the zero Record if there is none, or if it is damaged or
// another's. The rollout then goes on from its clusters' bindings.
func Decode(annotation, rollout string) Record {
	read, err := unpack(annotation)
	if err != nil || read.Name != rollout {
		return Record{}
	}
	if read.Format == 0 {
		read.migrate()
	}
	return read.Record
}

// migrate fills in what format 2 did not store.
func (r *Record) migrate() {
	for name, wave := range r.Waves {
		if wave.Ended {
			wave.SoakSince = r.Began // Its soak has passed, so at least that long has.
			r.Waves[name] = wave
		}
	}
	for id, cluster := range r.Clusters {
		if cluster.Stage == Failed {
			cluster.Retries = r.Retries
			r.Clusters[id] = cluster
		}
		if wave, found := r.Waves[cluster.Wave]; found {
			wave.Begun = true
			r.Waves[cluster.Wave] = wave
		}
	}
}

func unpack(annotation string) (read encoded, _ error) {
	unpacked, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, strings.NewReader(annotation)))
	if err != nil {
		return read, err
	}
	text, err := io.ReadAll(io.LimitReader(unpacked, maxDecodedBytes)) // The checksum is only tested at the end.
	if err == nil {
		err = json.Unmarshal(text, &read)
	}
	return read, err
}
