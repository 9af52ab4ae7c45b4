//go:build !amd64 || purego

package search

var hashBlock, gather, screenHits = hashBlockGo, gatherGo, screenGo
