package command

import (
	"github.com/giantswarm/microerror"
	"github.com/spf13/cobra"

	"github.com/release-operator/release-operator/internal/kube/crds"
)

func newCRDs() *cobra.Command {
	return &cobra.Command{
		Use:     "crds",
		Short:   "Print the CustomResourceDefinitions",
		Example: "  release-operator crds | kubectl apply --server-side --force-conflicts -f -",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := cmd.OutOrStdout().Write(crds.All())
			return microerror.Mask(err)
		},
	}
}
