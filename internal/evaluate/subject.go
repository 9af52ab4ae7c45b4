package evaluate

import (
	"context"

	"github.com/bloomlink/bloomlink/internal/binding"
	"github.com/bloomlink/bloomlink/internal/linkfile"
	"github.com/bloomlink/bloomlink/internal/sys/fault"
	"github.com/bloomlink/bloomlink/internal/table"
)

// Subject is what is measured: a [Linkage] or a [Clustering].
type Subject interface {
	AgainstTruth(ctx context.Context, path string, options table.Options) (*Result, error)
	AgainstLabels(ctx context.Context, path string) (*Result, error)
}

// Read reads the links or the clusters of some files.
func Read(ctx context.Context, file *table.File, files binding.Files) (Subject, error) {
	if clusters := linkfile.ClustersOf(file); clusters != nil {
		return readClusters(ctx, clusters, files)
	}
	links, err := linkfile.LinksOf(file)
	if err != nil {
		return nil, err
	}
	if len(files.Readers) != 2 {
		return nil, fault.Option("%s has links; give the two files that were linked, not %d",
			file.Path, len(files.Readers))
	}
	return readLinks(ctx, links, files.Readers)
}
