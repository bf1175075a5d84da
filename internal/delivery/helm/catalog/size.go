package catalog

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"math"
	"path"
	"regexp"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/release-operator/release-operator/internal/yamlsize"
)

const (
	// entryCost is a tar header's size. It bounds the number of empty files.
	entryCost  = 512
	maxNesting = 10
	sizeFlag   = "--service.delivery.sizelimit"
	// maxDocuments bounds the time that a values.yaml takes: Helm copies all earlier values for each document.
	maxDocuments = 100
)

var errTooLarge = errors.New("larger than")

// subchart matches the nested archives that Helm also unpacks.
var subchart = regexp.MustCompile(`(^|/)charts/[^/_.][^/]*\.tgz$`)

// parsedFile matches the files that Helm parses as soon as it has a chart.
var parsedFile = regexp.MustCompile(
	`^(charts/[^/]+/)*(values\.yaml|values\.schema\.json|(Chart|requirements)\.(yaml|lock))$`)

// entryLimit is how many keys and list items are parsed at once. Each takes some hundred bytes of memory.
type entryLimit int

func entryLimitOf(setting int64) entryLimit {
	const least, bytesPerEntry = 300_000, 70
	return entryLimit(max(least, min(setting/bytesPerEntry, math.MaxInt32)))
}

func (l entryLimit) check(count int, what, entries string) error {
	if count > int(l) {
		return fmt.Errorf("%s has more than %d %s (raise %s for more)", what, l, entries, sizeFlag)
	}
	return nil
}

// sizeLimit is a number of bytes, and how the user sets it.
type sizeLimit struct {
	bytes  int64
	origin string
}

func chartLimit(setting int64) sizeLimit { return sizeLimit{setting, sizeFlag} }

// indexLimit is higher than a chart's, because an index is read as a stream.
func indexLimit(setting int64) sizeLimit {
	return sizeLimit{5 * min(setting, math.MaxInt64/5), "five times " + sizeFlag}
}

func unsplitIndexLimit(setting int64) sizeLimit {
	return sizeLimit{setting, sizeFlag + ", for an index that is malformed or cannot be read in pieces"}
}

func (l sizeLimit) exceededBy(what string) error {
	return fmt.Errorf("%s is %w %s (%s)", what, errTooLarge, resource.NewQuantity(l.bytes, resource.BinarySI), l.origin)
}

// budget measures a chart before Helm unpacks it into memory. Helm's own limit
// is a global, and starts afresh for each packed subchart.
type budget struct {
	chart        string
	limit, spent int64
	entries      int
}

func newBudget(ref Reference, limit int64) *budget {
	return &budget{chart: ref.Chart + " " + ref.Version, limit: limit}
}

func (b *budget) chargeFile(name string, content io.Reader, size int64, depth int) error {
	if err := b.chargeBytes(entryCost+min(size, b.limit), "the unpacked chart "+b.chart); err != nil {
		return err
	}
	switch {
	case subchart.MatchString(name):
		return b.chargeArchive(content, depth+1)
	case parsedFile.MatchString(name):
		return b.chargeEntries(content)
	}
	return nil
}

func (b *budget) chargeBytes(size int64, what string) error {
	b.spent += size
	if b.spent > b.limit {
		return chartLimit(b.limit).exceededBy(what)
	}
	return nil
}

func (b *budget) chargeEntries(content io.Reader) error {
	text, err := io.ReadAll(content)
	if err != nil {
		return fmt.Errorf("unpacking chart %s: %w", b.chart, err)
	}
	b.entries += yamlsize.Entries(text)
	const entries = "keys and list items in its values and their schemas, counting comments"
	if err := entryLimitOf(b.limit).check(b.entries, "chart "+b.chart, entries); err != nil {
		return err
	}
	if bytes.Count(text, []byte("\n---")) > maxDocuments {
		return fmt.Errorf("chart %s has a file of values with more than %d YAML documents", b.chart, maxDocuments)
	}
	return b.chargeBytes(yamlsize.AliasedBytes(text), "chart "+b.chart+" with its YAML aliases expanded")
}

// nameInChart returns the name that Helm gives an archive's file. It drops the first folder, even an empty one.
func nameInChart(name string) string {
	separator := "/"
	if strings.Contains(name, `\`) {
		separator = `\`
	}
	_, name, _ = strings.Cut(name, separator)
	return path.Clean(strings.ReplaceAll(name, separator, "/"))
}

func (b *budget) chargeArchive(packed io.Reader, depth int) error {
	if depth > maxNesting {
		return fmt.Errorf("chart %s nests more than %d archives", b.chart, maxNesting)
	}
	unzipped, err := gzip.NewReader(packed)
	if err != nil {
		return fmt.Errorf("chart %s does not appear to be a gzipped archive: %w", b.chart, err)
	}
	for files := tar.NewReader(unzipped); ; {
		header, err := files.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return fmt.Errorf("unpacking chart %s: %w", b.chart, err)
		}
		if err := b.chargeFile(nameInChart(header.Name), files, header.Size, depth); err != nil {
			return err
		}
	}
}
