package report

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
)

// GitHubError returns the workflow command that marks a line of the file at location with a message of several lines.
// name stands for a file outside the repository.
func GitHubError(repository Repository, location, name string, line int, title, message string) string {
	lines := strings.Split(message, "\n")
	for i := range lines {
		lines[i] = commandData(lines[i])
	}
	path := filepath.ToSlash(cmp.Or(repository.pathOf(location), name))
	return fmt.Sprintf("::error file=%s,line=%d,title=%s::%s", commandProperty(path), line, commandProperty(title), strings.Join(lines, "%0A"))
}
