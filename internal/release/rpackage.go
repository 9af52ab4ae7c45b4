package main

import (
	"bytes"
	"path/filepath"
	"regexp"
	"strings"
)

var rVersionLine = regexp.MustCompile(`(?m)^Version: .*$`)

// packR returns R's source package with the program inside, which installs without a compiler.
func packR(p *built) (file, error) {
	sources, err := rSources(p)
	if err != nil {
		return file{}, err
	}
	files, err := readFiles(sources, p.binary)
	if err != nil {
		return file{}, err
	}
	version := rVersion(p.version)
	for i, f := range files {
		if f.name == "DESCRIPTION" {
			files[i].data = rVersionLine.ReplaceAll(f.data, []byte("Version: "+version))
		}
	}
	// R CMD check objects to a program that this file does not declare.
	files = append(files, file{"BinaryFiles", 0o644, []byte("inst/bin/" + filepath.Base(p.binary) + "\n")})
	committed, err := commitTime()
	if err != nil {
		return file{}, err
	}
	var packed bytes.Buffer
	err = packTar(&packed, "bloomlink", files, committed)
	name := "bloomlink_" + version + "_R_" + strings.Replace(p.target, "/", "_", 1) + ".tar.gz"
	return file{name: name, data: packed.Bytes()}, err
}

// rSources maps names in the package to the files that they are copied from.
func rSources(p *built) (map[string]string, error) {
	licences, err := linkedLicences(p.env)
	if err != nil {
		return nil, err
	}
	sources := map[string]string{"inst/bin/" + filepath.Base(p.binary): p.binary}
	for name, path := range licences {
		sources["inst/"+name] = path
	}
	tracked, err := run(nil, "git", "-C", "r", "ls-files", "DESCRIPTION", "LICENSE", "NAMESPACE", "R", "inst", "man",
		"tests", "vignettes")
	for _, name := range tracked {
		sources[name] = filepath.Join("r", name)
	}
	return sources, err
}

// rVersion spells Go's version of a build in numbers alone, as R demands. R has no way to say that a version
// comes before a release, so a pre-release counts as 0.0.0, and a commit adds its day to that.
func rVersion(version string) string {
	parts := goVersion.FindStringSubmatch(version)
	if parts == nil {
		return "0.0.0"
	}
	release, stage, committed := parts[1], parts[2], parts[4]
	switch {
	case committed != "":
		return "0.0.0." + committed[:len("20060102")]
	case stage != "":
		return "0.0.0"
	}
	return release
}
