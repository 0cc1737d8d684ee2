"""One renderer for each way of laying paint, behind one interface."""
