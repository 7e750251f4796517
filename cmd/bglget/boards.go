package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"bgltools/analysis/project"
	"bgltools/cmd/internal/cli"
	"bgltools/runtime/loader"
	"bgltools/schema"
)

// findBoards returns the boards under paths, by the path of their config. Those with none get one in the working folder.
// With forKits, the working folder's config is there even if no board is found.
func findBoards(files loader.Files, paths []string, forKits bool) (map[string][]*schema.Document, error) {
	here := cli.Absolute(".")
	configFor := func(folder string) (string, error) {
		config, err := loader.FindConfig(files, folder)
		switch {
		case err != nil:
			return "", err
		case config.Doc != nil:
			return config.Doc.Location, nil
		case !loader.Within(here, folder):
			return "", fmt.Errorf("%s has no %s, and would not find one in this folder: run bglget there", folder, loader.ConfigName)
		}
		return filepath.Join(here, loader.ConfigName), nil
	}
	if len(paths) == 0 {
		paths = []string{"."}
	}
	byConfig := map[string][]*schema.Document{}
	for _, path := range paths {
		boards, err := boardsAt(files, cli.Absolute(path))
		if err != nil {
			return nil, err
		}
		for _, board := range boards {
			config, err := configFor(filepath.Dir(board.Location))
			if err != nil {
				return nil, err
			}
			byConfig[config] = append(byConfig[config], board)
		}
	}
	if len(byConfig) > 0 {
		return byConfig, nil
	}
	if !forKits {
		return nil, errors.New("no board was found")
	}
	config, err := configFor(here)
	return map[string][]*schema.Document{config: nil}, err
}

func boardsAt(files loader.Files, path string) (boards []*schema.Document, err error) {
	if loader.IsRemote(path) {
		return nil, fmt.Errorf("%s is a URL: name it in a board, or give a kit with --kit", path)
	}
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		doc, err := files.Open(path)
		return []*schema.Document{doc}, err
	}
	for candidate, err := range (project.Finder{Files: files}).Candidates(path) {
		if err != nil {
			return nil, err
		}
		if doc, err := files.Open(candidate); err == nil && doc.IsBoard() {
			boards = append(boards, doc)
		}
	}
	return boards, nil
}
