package disk

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/lockedfile"
	"golang.org/x/sys/windows"
)

// Lock waits until no other caller of Lock, in any process, holds that file or folder. It does nothing where the system has no locks.
func Lock(path string) (unlock func()) {
	// Windows locks no folder, and a lock on a file would keep its readers out.
	name := fmt.Sprintf("bgl-%.8x.lock", sha256.Sum256([]byte(strings.ToLower(RealPath(path)))))
	unlock, err := lockedfile.MutexAt(filepath.Join(os.TempDir(), name)).Lock()
	if err != nil {
		return func() {}
	}
	return unlock
}

func hasHardLink(file *os.File) bool {
	var info windows.ByHandleFileInformation
	return windows.GetFileInformationByHandle(windows.Handle(file.Fd()), &info) == nil && info.NumberOfLinks > 1
}

// imitate gives file the access list of old.
func imitate(file, old *os.File) error {
	var parts windows.SECURITY_INFORMATION = windows.DACL_SECURITY_INFORMATION
	security, err := windows.GetNamedSecurityInfo(old.Name(), windows.SE_FILE_OBJECT, parts)
	if err != nil || security == nil {
		return nil // The file system has none.
	}
	list, _, err := security.DACL()
	if err != nil || list == nil {
		return nil
	}
	if control, _, _ := security.Control(); control&windows.SE_DACL_PROTECTED != 0 {
		parts |= windows.PROTECTED_DACL_SECURITY_INFORMATION
	}
	return windows.SetNamedSecurityInfo(file.Name(), windows.SE_FILE_OBJECT, parts, nil, nil, list, nil)
}
