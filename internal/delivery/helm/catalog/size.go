package catalog

import (
	"archive/tar"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"regexp"

	"github.com/giantswarm/microerror"
	"k8s.io/apimachinery/pkg/api/resource"
)

const (
	// entryCost is a tar header's size. It bounds the number of empty files.
	entryCost  = 512
	maxNesting = 10
)

// subchart matches the nested archives that Helm also unpacks.
var subchart = regexp.MustCompile(`(^|[/\\])charts[/\\].*\.tgz$`)

func tooLarge(what string, limit int64) error {
	size := resource.NewQuantity(limit, resource.BinarySI)
	return fmt.Errorf("%s is larger than %s (--service.delivery.sizelimit)", what, size)
}

func readAtMost(reader io.Reader, what string, limit int64) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(reader, limit+1))
	if int64(len(data)) > limit {
		return nil, tooLarge(what, limit)
	}
	return data, microerror.Mask(err)
}

// budget measures a chart before Helm unpacks it into memory. Helm's own limit
// is a global, and starts afresh for each packed subchart.
type budget struct {
	chart        string
	limit, spent int64
}

func newBudget(ref Reference, limit int64) *budget {
	return &budget{chart: ref.Chart + " " + ref.Version, limit: limit}
}

func (b *budget) chargeFile(name string, content io.Reader, size int64, depth int) error {
	b.spent += entryCost + min(size, b.limit)
	if b.spent > b.limit {
		return tooLarge("the unpacked chart "+b.chart, b.limit)
	}
	if subchart.MatchString(name) {
		return b.chargeArchive(content, depth+1)
	}
	return nil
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
		if err := b.chargeFile(header.Name, files, header.Size, depth); err != nil {
			return err
		}
	}
}
