// Release builds the archives, Python wheels and R packages of a release, and their SHA256SUMS, in dist.
//
//	go run ./internal/release
//	go run ./internal/release linux/amd64
//
// Run it at the root of a git checkout. One commit and one version of Go give
// the same bytes on any machine.
package main

import (
	"bytes"
	"crypto/sha256"
	"debug/buildinfo"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"time"
)

const (
	folder  = "dist"
	program = "./cmd/bloomlink"
)

var allTargets = []string{
	"darwin/amd64", "darwin/arm64", "linux/amd64", "linux/arm64", "windows/amd64", "windows/arm64",
}

func main() {
	log.SetFlags(0)
	log.SetPrefix("release: ")
	wheelFolder := flag.String("wheel", "", "build only this machine's wheel in `DIR`, and print its name, for pip")
	rFolder := flag.String("r", "", "build only this machine's R package in `DIR`, and print its name")
	flag.Parse()
	if _, err := os.Stat(program); err != nil {
		log.Fatalf("%v; run this at the root of the checkout", err)
	}
	scratch, err := os.MkdirTemp("", "release")
	if err != nil {
		log.Fatal(err)
	}
	switch {
	case *wheelFolder != "":
		err = releaseOne(packWheel, *wheelFolder, scratch)
	case *rFolder != "":
		err = releaseOne(packR, *rFolder, scratch)
	case flag.NArg() == 0:
		err = release(allTargets, scratch)
	default:
		err = release(flag.Args(), scratch)
	}
	os.RemoveAll(scratch)
	if err != nil {
		log.Fatal(err)
	}
}

// packers each make one file of a release from one target's program.
var packers = []func(*built) (file, error){packArchive, packWheel, packR}

func release(targets []string, scratch string) error {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	var sums []byte
	for _, target := range targets {
		p, err := build(target, scratch)
		if err != nil {
			return fmt.Errorf("%s: %w", target, err)
		}
		for _, pack := range packers {
			packed, err := pack(p)
			if err != nil {
				return fmt.Errorf("%s: %w", target, err)
			}
			path := filepath.Join(folder, packed.name)
			if err := os.WriteFile(path, packed.data, 0o666); err != nil {
				return err
			}
			fmt.Println(path)
			sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(packed.data), packed.name)
		}
	}
	return os.WriteFile(filepath.Join(folder, "SHA256SUMS"), sums, 0o666)
}

func releaseOne(pack func(*built) (file, error), dir, scratch string) error {
	p, err := build(runtime.GOOS+"/"+runtime.GOARCH, scratch)
	if err != nil {
		return err
	}
	packed, err := pack(p)
	if err != nil {
		return err
	}
	fmt.Println(packed.name)
	return os.WriteFile(filepath.Join(dir, packed.name), packed.data, 0o666)
}

// built is the program for one target.
type built struct {
	target, version string
	// binary is its path, and env what it was built with.
	binary string
	env    []string
}

func build(target, scratch string) (*built, error) {
	system, processor, ok := strings.Cut(target, "/")
	if !ok {
		return nil, fmt.Errorf("not a target; give any of %s", strings.Join(allTargets, ", "))
	}
	// These override the builder's own settings, which would change the binary.
	env := []string{
		"GOOS=" + system, "GOARCH=" + processor, "CGO_ENABLED=0", "GOAMD64=v1", "GOARM64=v8.0", "GOFLAGS=-mod=readonly",
		"GOWORK=off",
	}
	binary := filepath.Join(scratch, "bloomlink")
	if system == "windows" {
		binary += ".exe"
	}
	_, err := run(env, "go", "build", "-trimpath", "-buildvcs=true", "-ldflags=-s -w", "-o", binary, program)
	if err != nil {
		return nil, err
	}
	info, err := buildinfo.ReadFile(binary)
	if err != nil {
		return nil, err
	}
	return &built{target: target, version: info.Main.Version, binary: binary, env: env}, nil
}

// packArchive returns the program with its manual.
func packArchive(p *built) (file, error) {
	pack, ending := packTar, ".tar.gz"
	if strings.HasPrefix(p.target, "windows/") {
		pack, ending = packZip, ".zip"
	}
	committed, err := commitTime()
	if err != nil {
		return file{}, err
	}
	files, err := contents(p.binary, p.env)
	if err != nil {
		return file{}, err
	}
	name := "bloomlink_" + p.version + "_" + strings.Replace(p.target, "/", "_", 1)
	var packed bytes.Buffer
	err = pack(&packed, name, files, committed)
	return file{name: name + ending, data: packed.Bytes()}, err
}

func commitTime() (time.Time, error) {
	lines, err := run(nil, "git", "log", "-1", "--no-show-signature", "--format=%ct")
	if err != nil {
		return time.Time{}, err
	}
	seconds, err := strconv.ParseInt(lines[0], 10, 64)
	return time.Unix(seconds, 0).UTC(), err
}

// run returns the lines that a command prints.
func run(env []string, name string, args ...string) ([]string, error) {
	command := exec.Command(name, args...)
	command.Env, command.Stderr = append(os.Environ(), env...), os.Stderr
	printed, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("%s %s: %w", name, args[0], err)
	}
	return strings.Split(strings.TrimSpace(string(printed)), "\n"), nil
}
