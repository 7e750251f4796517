package worker

import "strings"

// crashLog keeps the start of what a dying child prints. It is never passed
// on whole, since nothing has masked it.
type crashLog struct{ text []byte }

func (w *crashLog) Write(printed []byte) (int, error) {
	const most = 4 << 10
	w.text = append(w.text, printed[:min(len(printed), most-len(w.text))]...)
	return len(printed), nil
}

func (w *crashLog) explain(exit error) string {
	for _, cause := range []string{"out of memory", "stack overflow"} {
		if strings.Contains(string(w.text), cause) {
			return cause
		}
	}
	if exit == nil {
		return "exit status 0"
	}
	return exit.Error()
}
