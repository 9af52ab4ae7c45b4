//go:build !amd64 || purego

package blocking

var hashBlock, gather, screenHits = hashBlockGo, gatherGo, screenGo
