//go:build !amd64 || purego

package blocking

var hashBatch, gather, screenHits = hashBatchGo, gatherGo, screenGo
