package lookup

import (
	"io"

	"github.com/bloomlink/bloomlink/internal/engine"
	"github.com/bloomlink/bloomlink/internal/probabilistic"
	"github.com/bloomlink/bloomlink/internal/result"
	"github.com/bloomlink/bloomlink/internal/sys/intern"
	"github.com/bloomlink/bloomlink/internal/table"
)

// writeLinks resolves the pairs of two files, and writes the links or their draws as [Copy] does.
func (o *owner) writeLinks(
	w io.Writer, format result.Format, d *probabilistic.Decider, unlinked func(engine.Unlinked) error,
) (r *engine.Result, lines int, err error) {
	var consumers []engine.Consumer
	if unlinked != nil {
		consumers = append(consumers, o.listUnlinked(unlinked))
	}
	if r, err = o.link(0, d, consumers...); err != nil {
		return nil, 0, err
	}
	write := r.WriteTable
	if d.Draws > 0 {
		write = r.WriteDraws
	}
	reader, writer := io.Pipe()
	defer reader.Close()
	go func() { writer.CloseWithError(write(writer, result.Format{})) }()
	links, err := table.OpenReader(o.pairs.Path, reader, table.Options{AllowEmpty: true})
	if err != nil {
		return nil, 0, err
	}
	defer links.Close()
	lines, err = Copy(o.job.Pool.Context, w, format, links, o.lookup)
	return r, lines, err
}

func (o *owner) listUnlinked(each func(engine.Unlinked) error) engine.Consumer {
	return func(r *engine.Result) error {
		own, tokens := r.Sources[o.own], new(intern.Table)
		var token []byte
		for record := range uint32(own.Rows) {
			token = own.AppendID(token[:0], record)
			tokens.Number(token)
		}
		ids, err := findIDs(o.job.Pool.Context, o.lookup.File, tokens)
		if err != nil {
			return err
		}
		return engine.ListUnlinked(o.job, func(u engine.Unlinked) error {
			for _, id := range ids.of([]byte(u.ID)) {
				u.ID = string(id)
				if err := each(u); err != nil {
					return err
				}
			}
			return nil
		})(r)
	}
}
