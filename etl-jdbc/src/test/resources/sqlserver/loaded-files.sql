IF @@TRANCOUNT > 0 COMMIT TRAN
declare @result int; exec @result = sp_getapplock @Resource = @P0, @LockMode = 'Exclusive'; select @result
-- N'millrace 612df574-f426-373b-ad53-810266fd8d3b'
declare @result int; exec @result = sp_getapplock @Resource = @P0, @LockMode = 'Exclusive'; select @result
-- N'millrace 17a8509e-9783-359e-9212-e4b7726e8ae0'
declare @result int; exec @result = sp_getapplock @Resource = @P0, @LockMode = 'Exclusive'; select @result
-- N'millrace cd09b98a-9c9a-3132-b4d3-dd42f37b2ac8'
create table "dbo"."millrace_files" ("target" nvarchar(255) collate Latin1_General_100_BIN2 not null, "name" nvarchar(512) collate Latin1_General_100_BIN2 not null, "size" bigint not null, "sha256" nvarchar(64) not null, "loaded_at" datetimeoffset(7) not null, "format_version" int not null, "path" nvarchar(max) null, "stamp" nvarchar(100) null, primary key nonclustered ("target", "name"))
create table "dbo"."millrace_state" ("target" nvarchar(255) collate Latin1_General_100_BIN2 not null, "name" nvarchar(255) collate Latin1_General_100_BIN2 not null, "value" nvarchar(max) not null, "format_version" int not null, primary key nonclustered ("target", "name"))
create table "dbo"."t" ("code" nvarchar(225) collate Latin1_General_100_BIN2 not null, "n" bigint not null, primary key ("code", "n"))
INSERT BULK "dbo"."t" ([code] NVARCHAR(225) , [n] BIGINT )  with (CHECK_CONSTRAINTS, FIRE_TRIGGERS, KEEP_NULLS)
-- N'a', 1
declare @result int; exec @result = sp_getapplock @Resource = @P0, @LockMode = 'Exclusive'; select @result
-- N'millrace abaed8a8-1e75-3787-9ad6-bde4fe1710a3'
select "name", "value" from "dbo"."millrace_state" where "target" = @P0 and "name" in (@P1)
-- N't', N'last load'
delete from "dbo"."millrace_state" where "target" = @P0
-- N't'
delete from "dbo"."millrace_files" where "target" = @P0
-- N't'
select "name", "path", "size", "sha256", "stamp" from "dbo"."millrace_files" where "target" = @P0 and "name" in (@P1)
-- N't', N'day.csv'
select "name", "path", "size", "sha256", "stamp" from "dbo"."millrace_files" where "target" = @P0 and "sha256" in (@P1)
-- N't', N'e437bcba56abae4c6aa52334cabcf39f0e8b567f1790ede16b893e31931fcf14'
select "name", "value" from "dbo"."millrace_state" where "target" = @P0 and "name" in (@P1, @P2)
-- N't', N'feed …', N'columns …'
INSERT BULK "dbo"."millrace_files" ([name] NVARCHAR(512) , [path] NVARCHAR(MAX) , [size] BIGINT , [sha256] NVARCHAR(64) , [stamp] NVARCHAR(100) , [loaded_at] VARCHAR(34) , [target] NVARCHAR(255) , [format_version] INT )  with (CHECK_CONSTRAINTS, FIRE_TRIGGERS, KEEP_NULLS)
-- N'day.csv', N'/day.csv', 11, N'e437bcba56abae4c6aa52334cabcf39f0e8b567f1790ede16b893e31931fcf14', 'stamp', 'now', N't', 2
select 1 from "dbo"."t"
delete from "dbo"."millrace_state" where "target" = @P0 and "name" in (@P1, @P2, @P3)
-- N't', N'feed …', N'columns …', N'last load'
INSERT BULK "dbo"."millrace_state" ([name] NVARCHAR(255) , [value] NVARCHAR(MAX) , [target] NVARCHAR(255) , [format_version] INT )  with (CHECK_CONSTRAINTS, FIRE_TRIGGERS, KEEP_NULLS)
-- N'feed …', N'', N't', 2
-- N'columns …', N'code n', N't', 2
-- N'last load', N'left no rows …', N't', 2
IF @@TRANCOUNT > 0 COMMIT TRAN
select max("format_version") from "dbo"."millrace_files" where "target" = @P0
-- N't'
select max("format_version") from "dbo"."millrace_state" where "target" = @P0
-- N't'
select 1 from "dbo"."t"
select "name", "value" from "dbo"."millrace_state" where "target" = @P0 and "name" in (@P1)
-- N't', N'last load'
IF @@TRANCOUNT > 0 COMMIT TRAN
select "name", "path", "size", "sha256", "stamp" from "dbo"."millrace_files" where "target" = @P0 and "name" in (@P1)
-- N't', N'day.csv'
select "name", "path", "size", "sha256", "stamp" from "dbo"."millrace_files" where "target" = @P0 and "sha256" in (@P1)
-- N't', N'e437bcba56abae4c6aa52334cabcf39f0e8b567f1790ede16b893e31931fcf14'
select "name", "path", "size", "sha256", "stamp" from "dbo"."millrace_files" where "target" = @P0 and "name" in (@P1, @P2)
-- N't', N'day.csv', N'/day.csv'
select "name", "path", "size", "sha256", "stamp" from "dbo"."millrace_files" where "target" = @P0 and "name" > @P1 order by "target", "name" offset 0 rows fetch next 5000 rows only
-- N't', N''
select "name", "path", "size", "sha256", "stamp" from "dbo"."millrace_files" where "target" = @P0 and "name" > @P1 order by "target", "name" offset 0 rows fetch next 5000 rows only
-- N't', N''
select "name", "value" from "dbo"."millrace_state" where "target" = @P0 and "name" in (@P1)
-- N't', N'keys of other'
select * into "#stage1" from (select "code", "n", cast(0 as bigint) as "millrace_row" from "dbo"."t" where 1 = 0 union all select "code", "n", cast(0 as bigint) as "millrace_row" from "dbo"."t" where 1 = 0) "shape"
select * into "#stage2" from (select "code", "n", cast(0 as bigint) as "millrace_row" from "dbo"."t" where 1 = 0 union all select "code", "n", cast(0 as bigint) as "millrace_row" from "dbo"."t" where 1 = 0) "shape"
INSERT BULK "#stage1" ([code] NVARCHAR(225) , [n] BIGINT , [millrace_row] BIGINT )  with (CHECK_CONSTRAINTS, FIRE_TRIGGERS, KEEP_NULLS)
-- N'a', 1, 0
declare @result int; exec @result = sp_getapplock @Resource = @P0, @LockMode = 'Exclusive'; select @result
-- N'millrace 612df574-f426-373b-ad53-810266fd8d3b'
select 1 from "dbo"."t" where 1 = 1
select "#stage1"."millrace_row", "#stage1"."code", "t"."code" from "#stage1", "dbo"."t" where "t"."code" = "#stage1"."code" and "t"."n" = "#stage1"."n" and cast("t"."code" as varbinary(max)) <> cast("#stage1"."code" as varbinary(max)) order by 1
insert into "#stage2" ("code", "n", "millrace_row") select "code", "n", "millrace_row" from "#stage1" where not exists (select 1 from "dbo"."t" where "t"."code" = "#stage1"."code" and "t"."n" = "#stage1"."n")
drop table if exists "#stage2"
drop table if exists "#stage1"
declare @result int; exec @result = sp_getapplock @Resource = @P0, @LockMode = 'Exclusive'; select @result
-- N'millrace abaed8a8-1e75-3787-9ad6-bde4fe1710a3'
select "name", "path", "size", "sha256", "stamp" from "dbo"."millrace_files" where "target" = @P0 and "name" in (@P1)
-- N't', N'day.csv'
select "name", "value" from "dbo"."millrace_state" where "target" = @P0 and "name" in (@P1, @P2)
-- N't', N'feed …', N'columns …'
delete from "dbo"."millrace_files" where "target" = @P0 and "name" in (@P1)
-- N't', N'day.csv'
INSERT BULK "dbo"."millrace_files" ([name] NVARCHAR(512) , [path] NVARCHAR(MAX) , [size] BIGINT , [sha256] NVARCHAR(64) , [stamp] NVARCHAR(100) , [loaded_at] VARCHAR(34) , [target] NVARCHAR(255) , [format_version] INT )  with (CHECK_CONSTRAINTS, FIRE_TRIGGERS, KEEP_NULLS)
-- N'day.csv', N'/day.csv', 11, N'e437bcba56abae4c6aa52334cabcf39f0e8b567f1790ede16b893e31931fcf14', 'stamp', 'now', N't', 2
select 1 from "dbo"."t"
delete from "dbo"."millrace_state" where "target" = @P0 and "name" in (@P1, @P2, @P3, @P4)
-- N't', N'feed …', N'columns …', N'keys of e437bcba56abae4c6aa52334cabcf39f0e8b567f1790ede16b893e31931fcf14', N'last load'
INSERT BULK "dbo"."millrace_state" ([name] NVARCHAR(255) , [value] NVARCHAR(MAX) , [target] NVARCHAR(255) , [format_version] INT )  with (CHECK_CONSTRAINTS, FIRE_TRIGGERS, KEEP_NULLS)
-- N'feed …', N'', N't', 2
-- N'columns …', N'code n', N't', 2
-- N'keys of e437bcba56abae4c6aa52334cabcf39f0e8b567f1790ede16b893e31931fcf14', N'1 -zjkdbusybnio -zjkdbusybnio', N't', 2
-- N'last load', N'left rows …', N't', 2
IF @@TRANCOUNT > 0 COMMIT TRAN
