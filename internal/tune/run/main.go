package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"runtime/pprof"
	"time"

	"github.com/bloomlink/bloomlink"
)

func main() {
	d := os.Args[1]
	if p := os.Getenv("PROF"); p != "" {
		f, _ := os.Create(p)
		pprof.StartCPUProfile(f)
		defer pprof.StopCPUProfile()
	}
	start := time.Now()
	var o bloomlink.Options
	if os.Getenv("V") != "" {
		last := ""
		o.Progress = func(p bloomlink.Progress) {
			if p.Step != last || p.Done == p.Total {
				last = p.Step
				fmt.Println(time.Since(start).Round(time.Millisecond), p)
			}
		}
	}
	paths := []string{d + "/a.csv"}
	if _, err := os.Stat(d + "/b.csv"); err == nil {
		paths = append(paths, d+"/b.csv")
	}
	if os.Getenv("MODEL") != "" {
		m, err := bloomlink.Train(context.Background(), paths, o)
		if err != nil {
			log.Fatal(err)
		}
		f, _ := os.Create(os.Getenv("MODEL"))
		m.WriteTo(f)
		return
	}
	var s bloomlink.Summary
	var w interface{ WriteCSV(io.Writer) error }
	if len(paths) == 2 {
		l, err := bloomlink.Link(context.Background(), paths[0], paths[1], o)
		if err != nil {
			log.Fatal(err)
		}
		s, w = l.Summary, l
	} else {
		l, err := bloomlink.Dedupe(context.Background(), paths[0], o)
		if err != nil {
			log.Fatal(err)
		}
		s, w = l.Summary, l
	}
	f, _ := os.Create(os.Args[2])
	w.WriteCSV(f)
	fmt.Printf("%5dms cand=%d ef=%.0f em=%.0f rep=%v,%v %.9s ", time.Since(start).Milliseconds(), s.Candidates, s.FalseLinks, s.MissedLinks, s.Files[0].Repeats, s.Files[len(paths)-1].Repeats, s.Model)
}
