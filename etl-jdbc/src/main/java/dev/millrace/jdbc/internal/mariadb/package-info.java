/** MariaDB and MySQL, through the driver of either. */
@NullMarked
package dev.millrace.jdbc.internal.mariadb;

import org.jspecify.annotations.NullMarked;
