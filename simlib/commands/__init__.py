"""One file for each public function, and the plan that each of them makes."""
