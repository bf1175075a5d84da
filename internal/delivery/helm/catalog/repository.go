package catalog

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/giantswarm/microerror"
	"go.yaml.in/yaml/v3"
	"golang.org/x/sync/singleflight"
	repo "helm.sh/helm/v4/pkg/repo/v1"
)

// indexLifetime lets a burst of installs share one index, and frees its memory after.
const indexLifetime = time.Minute

// index holds the fields that we need from an index.yaml.
type index struct {
	APIVersion string                  `yaml:"apiVersion"`
	Entries    map[string][]indexEntry `yaml:"entries"`
}

type indexEntry struct {
	Version string   `yaml:"version"`
	Digest  string   `yaml:"digest"`
	URLs    []string `yaml:"urls"`
}

func (i *index) find(ref Reference) (indexEntry, bool) {
	for _, entry := range i.Entries[ref.Chart] {
		if sameVersion(entry.Version, ref.Version) && len(entry.URLs) > 0 {
			return entry, true
		}
	}
	return indexEntry{}, false
}

// repository is a classic chart repository: an index.yaml and archives.
type repository struct {
	url   *url.URL
	limit int64

	index   atomic.Pointer[index]
	reading singleflight.Group
}

func (r *repository) download(ctx context.Context, session *session, ref Reference) ([]byte, error) {
	entry, err := r.find(ctx, session, ref)
	if err != nil {
		return nil, err
	}
	archive, err := r.fetch(ctx, session, entry)
	if err != nil {
		r.index.Store(nil) // The chart may have been republished.
	}
	return archive, err
}

// find returns the chart's index entry. On a miss it reads the index again, so that a new chart is found at once.
func (r *repository) find(ctx context.Context, session *session, ref Reference) (indexEntry, error) {
	if kept := r.index.Load(); kept != nil {
		if entry, found := kept.find(ref); found {
			return entry, nil
		}
	}
	reading := r.reading.DoChan("", func() (any, error) { return r.readIndex(ctx, session) })
	select {
	case <-ctx.Done():
		return indexEntry{}, microerror.Mask(ctx.Err())
	case read := <-reading:
		if read.Err != nil {
			return indexEntry{}, read.Err
		}
		if entry, found := read.Val.(*index).find(ref); found {
			return entry, nil
		}
		return indexEntry{}, notFound(ref, r.url.String()+" repository")
	}
}

func (r *repository) readIndex(ctx context.Context, session *session) (*index, error) {
	// Other pulls wait for this index, so it outlives the cancellation of ours.
	deadline, _ := ctx.Deadline()
	ctx, cancel := context.WithDeadline(context.WithoutCancel(ctx), deadline)
	defer cancel()

	read := &index{}
	body, err := r.get(ctx, session, r.url.JoinPath("index.yaml").String())
	if err == nil {
		err = yaml.Unmarshal(body, read)
	}
	if err == nil && read.APIVersion == "" {
		err = repo.ErrNoAPIVersion
	}
	if err != nil {
		return nil, fmt.Errorf("looks like %q is not a valid chart repository or cannot be reached: %w", r.url, err)
	}
	r.index.Store(read)
	time.AfterFunc(indexLifetime, func() { r.index.Store(nil) })
	return read, nil
}

func (r *repository) fetch(ctx context.Context, session *session, entry indexEntry) ([]byte, error) {
	address, err := repo.ResolveReferenceURL(r.url.String(), entry.URLs[0])
	if err != nil {
		return nil, microerror.Mask(err)
	}
	archive, err := r.get(ctx, session, address)
	if err != nil {
		return nil, err
	}
	sum := sha256.Sum256(archive)
	want := strings.TrimPrefix(entry.Digest, "sha256:")
	if want != "" && !strings.EqualFold(want, hex.EncodeToString(sum[:])) {
		return nil, fmt.Errorf("%s does not have the digest that the index gives", address)
	}
	return archive, nil
}

func (r *repository) get(ctx context.Context, session *session, address string) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, microerror.Mask(err)
	}
	if !session.access.anonymous() {
		request.SetBasicAuth(session.access.Username, session.access.Password)
	}
	reply, err := session.client.Do(request)
	if err != nil {
		return nil, microerror.Mask(err)
	}
	defer func() { _ = reply.Body.Close() }()
	switch {
	case reply.StatusCode != http.StatusOK:
		return nil, fmt.Errorf("failed to fetch %s : %s", address, reply.Status)
	case reply.ContentLength > r.limit:
		return nil, tooLarge(address, r.limit)
	}
	return readAtMost(reply.Body, address, r.limit)
}
