package dap

import (
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/google/go-dap"

	"bgltools/lsp/internal/dap/debuggee"
	"bgltools/runtime/host/disk"
	"bgltools/runtime/loader"
	"bgltools/schema"
	"bgltools/schema/jsontree"
	"bgltools/schema/lists"
)

func readLaunch(arguments []byte, client dap.InitializeRequestArguments) (*debuggee.Setup, error) {
	setup := &debuggee.Setup{NamesByURI: client.PathFormat == "uri"}
	if client.LinesStartAt1 {
		setup.FirstLine = 1
	}
	if client.ColumnsStartAt1 {
		setup.FirstColumn = 1
	}
	err := json.Unmarshal(arguments, &setup.Launch)
	if wrong, is := errors.AsType[*json.UnmarshalTypeError](err); is {
		return nil, fmt.Errorf("the launch argument %q cannot be a JSON %s", wrong.Field, wrong.Value)
	}
	if err := errors.Join(err, checkLaunch(&setup.Launch)); err != nil {
		return nil, err
	}
	if setup.Cwd, err = filepath.Abs(setup.Cwd); err != nil {
		return nil, err
	}
	setup.Path, setup.Fragment = disk.SplitFragment(setup.Program, setup.Resolve)
	for _, path := range []*string{&setup.Replay, &setup.Config} {
		if *path != "" {
			*path = setup.Resolve(*path)
		}
	}
	setup.Kits = lists.Map(setup.Kits, setup.Resolve)
	if setup.Mode == "invoke" && len(setup.Inputs) > 1 {
		setup.Inputs = setup.Inputs[:1]
	}
	return setup, nil
}

func checkLaunch(launch *debuggee.Launch) error {
	switch {
	case launch.Program == "":
		return errors.New(`the launch needs a "program": the board's file`)
	case loader.IsRemote(launch.Program):
		return errors.New("the board must be a file: download it, or call its URL from an invoke node")
	case launch.Case == "" && schema.HasTestName(launch.Program):
		return errors.New(`the launch of a test file needs a "case": the name of one of its cases`)
	case launch.Mode != "" && launch.Mode != "run" && launch.Mode != "invoke":
		return fmt.Errorf(`"mode" is "run" or "invoke", not %q`, launch.Mode)
	}
	for _, answer := range launch.Inputs {
		if root, faults := jsontree.Parse(string(answer)); len(faults) > 0 || !root.Is(jsontree.Object) {
			return errors.New(`each of "inputs" must be an object of values by port name`)
		}
	}
	for _, name := range launch.Secrets {
		if before, _, found := strings.Cut(name, "="); found {
			return fmt.Errorf(`"secrets" takes only names: put the value in the environment, and list %q`, before)
		}
	}
	return nil
}
