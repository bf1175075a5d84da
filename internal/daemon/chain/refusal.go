package chain

import (
	"regexp"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
)

// tooLarge is how etcd and its client word an object that does not fit. The API server passes it on as a 500.
var tooLarge = regexp.MustCompile(`request is too large|message larger than max`)

// IsRefusal reports whether the API server has turned a write down, and is likely to do so again: for lack of
// permission, by validation or admission, for its size, or because a webhook is down.
func IsRefusal(err error) bool {
	webhookDown := apierrors.IsInternalError(err) && strings.Contains(err.Error(), "webhook")
	return apierrors.IsForbidden(err) || apierrors.IsInvalid(err) || apierrors.IsBadRequest(err) ||
		webhookDown || IsTooLarge(err)
}

// IsTooLarge reports whether a write failed because the object would be too large to store.
func IsTooLarge(err error) bool {
	return err != nil && (apierrors.IsRequestEntityTooLargeError(err) || tooLarge.MatchString(err.Error()))
}
