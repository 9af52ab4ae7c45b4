package table

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"sync"

	"golang.org/x/text/encoding"
)

// delimited is the format of CSV and its kin.
type delimited struct {
	input      *input
	encoding   encoding.Encoding
	converted  bool // the file is not in UTF-8
	exact      bool
	separator  separator
	columns    int
	headerLine int
	// The rows start at this offset in the decoded text, on this line.
	dataStart, dataLine int
	blockBytes          int
}

// anyColumns lets rows of every width through while the header is sought.
const anyColumns = 0

// Blocks are smaller in a small file, so that every core gets some.
const (
	minBlockBytes = 16 << 10
	maxBlockBytes = 1 << 20
	fewestBlocks  = 16
)

func blockBytesFor(size int64) int {
	return int(min(max(size/fewestBlocks, minBlockBytes), maxBlockBytes))
}

var keyStart, sealedStart = regexp.MustCompile(`^bloomlink key \d`), regexp.MustCompile(`^bloomlink sealed \d`)

func openDelimited(in *input, e encoding.Encoding) (*delimited, []string, error) {
	start := bufio.NewReader(in)
	mark, err := start.Peek(len("bloomlink sealed 1"))
	if err != nil && err != io.EOF {
		return nil, nil, readError(in.name, err)
	}
	// Read as a table, a key could end up in a result or a message.
	if keyStart.Match(mark) {
		return nil, nil, fmt.Errorf("%s: this is a key, not a table; give it only to encode, as --key", in.name)
	} else if sealedStart.Match(mark) {
		return nil, nil, fmt.Errorf("%s: this is a sealed file, not a table; give its path to link, with another sealed file, or to audit", in.name)
	}
	d := &delimited{input: in, encoding: e, converted: isConverted(e, mark[:min(len(mark), 3)])}
	header, err := d.readHeader(decode(start, e))
	if err != nil {
		return nil, nil, err
	}
	if err := in.settle(); err != nil {
		return nil, nil, err
	}
	d.blockBytes = blockBytesFor(in.info.Size())
	return d, header, d.checkHasRows()
}

var errNoRows = errors.New("the header has no rows below it; check that the export was complete")

func (d *delimited) checkHasRows() error {
	found := errors.New("found a row")
	err := d.scan(context.Background(), 1, func(_ int, b *Block) error {
		if b.Len() > 0 {
			return found
		}
		return nil
	})
	switch err {
	case found:
		return nil
	case nil:
		return fmt.Errorf("%s: line %d: %w", d.input.name, d.headerLine, errNoRows)
	}
	return err
}

func (d *delimited) fault(line int, format string, args ...any) error {
	return fmt.Errorf("%s: line %d: %s", d.input.name, line, fmt.Sprintf(format, args...))
}

func (d *delimited) scan(ctx context.Context, workers int, each func(worker int, b *Block) error) error {
	return d.walk(ctx, workers, func(worker int, b *Block) error {
		fault := d.parse(b)
		// The rows above a fault go out too, since each may find an earlier one.
		return cmp.Or(each(worker, b), fault)
	})
}

// walk calls work for every block, unparsed. Workers take turns to read, and a
// block once read is always worked on, so no earlier error can be missed.
func (d *delimited) walk(ctx context.Context, workers int, work func(worker int, b *Block) error) error {
	if err := d.input.checkUnchanged(); err != nil {
		return err
	}
	blocks, err := d.newCutter()
	if err != nil {
		return err
	}
	var (
		mutex    sync.Mutex
		failure  error
		failedAt int
		group    sync.WaitGroup
	)
	// advance records how the work on b went, and reads the next block into it.
	advance := func(b *Block, err error) bool {
		mutex.Lock()
		defer mutex.Unlock()
		if err != nil && (failure == nil || b.Index < failedAt) {
			failure, failedAt = err, b.Index
		}
		if failure != nil || blocks.ended {
			return false
		}
		failedAt = blocks.index
		if failure = ctx.Err(); failure == nil {
			failure = blocks.next(b)
		}
		return failure == nil
	}
	for worker := range max(workers, 1) {
		group.Go(func() {
			var b Block
			var err error
			for advance(&b, err) {
				err = work(worker, &b)
			}
		})
	}
	group.Wait()
	return cmp.Or(d.input.checkUnchanged(), failure)
}
