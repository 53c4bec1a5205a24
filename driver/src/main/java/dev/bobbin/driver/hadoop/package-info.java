/** The part of the API that has Hadoop's types. Only a program that asks for it loads it. */
@NullMarked
package dev.bobbin.driver.hadoop;

import org.jspecify.annotations.NullMarked;
