// Package bloomlink finds the same people in two files that share no id, or
// twice in one file. It needs no rules and no labels: it works out what the
// columns hold, learns how the files' errors look, and gives each link a
// probability.
//
// Most callers need only [Link] or [Dedupe], with zero [Options]. [Inspect]
// shows what is made of each column, and [Train] saves a [Model] for reuse.
package bloomlink
