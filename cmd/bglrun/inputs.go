package main

import (
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strings"

	"bgltools/runtime/host/disk"
	"bgltools/runtime/loader"
	"bgltools/runtime/prompt"
	"bgltools/schema/jsontree"
	"bgltools/schema/value"
	"bgltools/schema/words"
)

func readInput(argument string, stdin io.Reader) (*value.Object, error) {
	text := argument
	if path, isFile := strings.CutPrefix(argument, "@"); isFile {
		content, err := readNamed(path, stdin)
		if err != nil {
			return nil, err
		}
		if text, err = loader.Text(content); err != nil {
			return nil, err
		}
	}
	return decodeInput(text)
}

// describeUnused names an answer by its ports. Its values may be passwords, which no question has shown to be such.
func describeUnused(index int, answer *value.Object) string {
	ports := "which is empty"
	if answer.Len() > 0 {
		ports = "with " + words.QuotedList(answer.Keys())
	}
	return fmt.Sprintf("The run never asked for --input number %d, %s.", index+1, ports)
}

func decodeInput(text string) (*value.Object, error) {
	parsed, err := jsontree.Decode(text)
	if err != nil {
		return nil, fmt.Errorf("not valid JSON: %w", err)
	}
	values, ok := parsed.(*value.Object)
	if !ok {
		return nil, errors.New(`it must be a JSON object of values by port name, such as {"text": "hi"}`)
	}
	// Only a number from 2^53 on can have been rounded, and finding that out takes a second parse.
	if holdsHugeNumber(values) {
		return values, prompt.CheckNumbers(text)
	}
	return values, nil
}

func holdsHugeNumber(v value.Value) bool {
	switch v := v.(type) {
	case float64:
		return math.Abs(v) >= 1<<53
	case []value.Value:
		return slices.ContainsFunc(v, holdsHugeNumber)
	case *value.Object:
		return slices.ContainsFunc(v.Members(), func(member value.Member) bool { return holdsHugeNumber(member.Value) })
	}
	return false
}

func readNamed(path string, stdin io.Reader) ([]byte, error) {
	file, err := openNamed(path, stdin)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if path == "-" {
		path = "standard input"
	}
	return disk.ReadStream(path, file)
}

// openNamed takes a pipe too, since it is the user who names it.
func openNamed(path string, stdin io.Reader) (io.ReadCloser, error) {
	if path == "-" {
		return io.NopCloser(stdin), nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	return file, nil
}
