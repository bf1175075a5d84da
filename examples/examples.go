// Package examples embeds the files of this folder, so that an installed binary can run the demo. It is not an API.
package examples

import "embed"

// Files holds charts/, releases/, a batch, a rollout and a release to plan with.
//
//go:embed all:charts releases *.yaml
var Files embed.FS
