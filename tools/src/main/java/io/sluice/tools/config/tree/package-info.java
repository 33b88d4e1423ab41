/**
 * Settings as they were written, in a YAML file or on the command line: a tree of text that knows where each part came
 * from.
 */
@NullMarked
package io.sluice.tools.config.tree;

import org.jspecify.annotations.NullMarked;
