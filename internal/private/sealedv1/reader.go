package sealedv1

// Reader fetches single records, and reads ahead while they are wanted in order. It serves one goroutine.
type Reader struct {
	file *File
	// window holds the records from first to end.
	window     []byte
	first, end int
}

// A system call costs about as much as copying a few records, so gaps up to smallGap are read through.
const readAhead, smallGap = 64, 4

// NewReader returns a Reader of the file.
func (f *File) NewReader() *Reader {
	return &Reader{file: f, window: make([]byte, readAhead*f.Layout.RecordBytes)}
}

// Record returns a record, which is good until the next call.
func (r *Reader) Record(number int) ([]byte, error) {
	size := r.file.Layout.RecordBytes
	if number < r.first || number >= r.end {
		count := 1
		if number >= r.end && number <= r.end+smallGap {
			count = min(readAhead, r.file.Records-number)
		}
		r.first, r.end = number, number
		if err := r.file.ReadRecords(r.window[:count*size], number); err != nil {
			return nil, err
		}
		r.end += count
	}
	return r.window[(number-r.first)*size:][:size], nil
}
