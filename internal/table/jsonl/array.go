package jsonl

import (
	"github.com/bloomlink/bloomlink/internal/table/format"
)

// An array is a list, whose items are joined with semicolons. The objects in it give a list for each
// of their keys, and those lists stay in step: item k of each comes from object k. An array within
// an item, such as a name's given names, holds the words of one value.

// listCell is the text of one column of the array being read.
type listCell struct {
	key  *objectKey
	text []byte
	// item is the number of the item that the text ends with, which starts at itemStart.
	item, itemStart int
}

// readArray starts after the opening bracket.
func (r *objectReader) readArray(key *objectKey, depth int) error {
	if depth > maxDepth {
		return errTooDeep
	}
	outermost := !r.inArray
	if outermost {
		r.inArray, r.item, r.lists = true, 0, r.lists[:0]
		defer r.endLists()
	}
	token := r.token()
	if token == "]" {
		return r.findColumn(key)
	}
	for ; ; token = r.token() {
		size := r.listBytes
		if err := r.readValue(key, token, depth); err != nil {
			return err
		}
		if outermost && r.listBytes > size {
			r.item++
		}
		if token = r.token(); token == "]" {
			return nil
		}
		if token != "," {
			return unexpected(token)
		}
	}
}

// addToList adds a word to the current item of a key's list.
func (r *objectReader) addToList(key *objectKey, word []byte) error {
	if len(word) == 0 || key.column == noColumn {
		r.listBytes += len(word)
		return nil
	}
	if key.list >= len(r.lists) || r.lists[key.list].key != key {
		key.list, r.lists = len(r.lists), append(r.lists, listCell{key: key})
	}
	list := &r.lists[key.list]
	size := len(list.text)
	for ; list.item < r.item; list.item++ {
		list.text = append(list.text, format.ListSeparator...)
		list.itemStart = len(list.text)
	}
	if len(list.text) > list.itemStart {
		list.text = append(list.text, ' ')
	}
	list.text = append(list.text, word...)
	if r.listBytes += len(list.text) - size; r.listBytes > format.MaxRowBytes {
		return errTooLong
	}
	return nil
}

func (r *objectReader) endLists() {
	for _, list := range r.lists {
		start := len(r.values)
		r.values = append(r.values, list.text...)
		r.cells[list.key.column] = span{start, len(r.values)}
	}
	r.inArray = false
}
