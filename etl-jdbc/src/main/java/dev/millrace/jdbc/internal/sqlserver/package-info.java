/** What differs on SQL Server 2016 and later: T-SQL, its catalog and types, and bulk copy. */
@NullMarked
package dev.millrace.jdbc.internal.sqlserver;

import org.jspecify.annotations.NullMarked;
