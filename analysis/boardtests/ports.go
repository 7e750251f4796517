package boardtests

func (c *checker) checkPorts() {}
