select * into "#stage1" from (select "id", "name", "notes", cast(0 as bigint) as "millrace_row" from "dbo"."t" where 1 = 0 union all select "id", "name", "notes", cast(0 as bigint) as "millrace_row" from "dbo"."t" where 1 = 0) "shape"
select * into "#stage2" from (select "id", "name", "notes", cast(0 as bigint) as "millrace_row" from "dbo"."t" where 1 = 0 union all select "id", "name", "notes", cast(0 as bigint) as "millrace_row" from "dbo"."t" where 1 = 0) "shape"
INSERT BULK "#stage1" ([id] INT , [name] NVARCHAR(3) , [notes] VARBINARY(MAX) , [millrace_row] BIGINT )  with (CHECK_CONSTRAINTS, FIRE_TRIGGERS, KEEP_NULLS)
-- 1, N'one', 0x01, 0
declare @result int; exec @result = sp_getapplock @Resource = @P0, @LockMode = 'Exclusive'; select @result
-- N'millrace 612df574-f426-373b-ad53-810266fd8d3b'
select 1 from "dbo"."t" where 1 = 1
insert into "#stage2" ("id", "name", "notes", "millrace_row") select "id", "name", "notes", "millrace_row" from "#stage1" where not exists (select 1 from "dbo"."t" where "t"."id" = "#stage1"."id" and (cast("t"."name" as varbinary(max)) = cast("#stage1"."name" as varbinary(max)) or cast("t"."name" as varbinary(max)) is null and cast("#stage1"."name" as varbinary(max)) is null) and (cast("t"."notes" as varbinary(max)) + 0x01 = cast("#stage1"."notes" as varbinary(max)) + 0x01 or cast("t"."notes" as varbinary(max)) + 0x01 is null and cast("#stage1"."notes" as varbinary(max)) + 0x01 is null))
select * into "#stage3" from (select "id", cast(0 as bigint) as "millrace_row" from "dbo"."t" where 1 = 0 union all select "id", cast(0 as bigint) as "millrace_row" from "dbo"."t" where 1 = 0) "shape"
insert into "#stage3" ("id", "millrace_row") select "id", 0 from "dbo"."t" where (1 = 1 and not exists (select 1 from "#stage1" where "t"."id" = "#stage1"."id")
)
select 1 from "#stage3" where "id" is null
select top (1) 1 from "dbo"."t" with (tablockx, holdlock)
delete from "dbo"."t" where (exists (select 1 from "#stage3" where "t"."id" = "#stage3"."id")
)
drop table if exists "#stage3"
update "dbo"."t" set "name" = "#stage2"."name", "notes" = "#stage2"."notes" from "#stage2" where "t"."id" = "#stage2"."id"
drop table if exists "#stage2"
drop table if exists "#stage1"
IF @@TRANCOUNT > 0 COMMIT TRAN
select * into "#stage4" from (select "id", "name", cast(0 as bigint) as "millrace_row" from "dbo"."h" where 1 = 0 union all select "id", "name", cast(0 as bigint) as "millrace_row" from "dbo"."h" where 1 = 0) "shape"
select * into "#stage5" from (select "id", "name", cast(0 as bigint) as "millrace_row" from "dbo"."h" where 1 = 0 union all select "id", "name", cast(0 as bigint) as "millrace_row" from "dbo"."h" where 1 = 0) "shape"
INSERT BULK "#stage4" ([id] INT , [name] NVARCHAR(9) , [millrace_row] BIGINT )  with (CHECK_CONSTRAINTS, FIRE_TRIGGERS, KEEP_NULLS)
-- 1, N'one', 0
declare @result int; exec @result = sp_getapplock @Resource = @P0, @LockMode = 'Exclusive'; select @result
-- N'millrace 67823cc4-f06e-3de4-a8ea-6373277fdf2e'
select 1 from "dbo"."h" where "h"."valid_to" is null
insert into "#stage5" ("id", "name", "millrace_row") select "id", "name", "millrace_row" from "#stage4" where not exists (select 1 from "dbo"."h" where "h"."id" = "#stage4"."id" and "h"."valid_to" is null and (cast("h"."name" as varbinary(max)) = cast("#stage4"."name" as varbinary(max)) or cast("h"."name" as varbinary(max)) is null and cast("#stage4"."name" as varbinary(max)) is null))
select * into "#stage6" from (select "id", cast(0 as bigint) as "millrace_row" from "dbo"."h" where 1 = 0 union all select "id", cast(0 as bigint) as "millrace_row" from "dbo"."h" where 1 = 0) "shape"
insert into "#stage6" ("id", "millrace_row") select "id", 0 from "dbo"."h" where ("h"."valid_to" is null and not exists (select 1 from "#stage4" where "h"."id" = "#stage4"."id")
)
select 1 from "#stage6" where "id" is null
select max(coalesce("valid_to", "valid_from")) from "dbo"."h" where "valid_from" > @P0 or "valid_to" > @P1
-- N'1970-01-01 00:00:00 +00:00', N'1970-01-01 00:00:00 +00:00'
select "id" from "#stage5" where exists (select 1 from "dbo"."h" where "h"."id" = "#stage5"."id" and "h"."valid_to" is null and "h"."valid_from" = @P0)
-- N'1970-01-01 00:00:00 +00:00'
select "id" from "#stage6" where exists (select 1 from "dbo"."h" where "h"."id" = "#stage6"."id" and "h"."valid_to" is null and "h"."valid_from" = @P0)
-- N'1970-01-01 00:00:00 +00:00'
update "dbo"."h" set "valid_to" = @P0 where "h"."valid_to" is null and exists (select 1 from "#stage6" where "h"."id" = "#stage6"."id")
-- N'1970-01-01 00:00:00 +00:00'
drop table if exists "#stage6"
update "dbo"."h" set "valid_to" = @P0 where "h"."valid_to" is null and exists (select 1 from "#stage5" where "h"."id" = "#stage5"."id")
-- N'1970-01-01 00:00:00 +00:00'
select max("sk") from "dbo"."h"
insert into "dbo"."h" ("id", "name", "note", "valid_from", "valid_to", "sk") select "#stage5"."id", "#stage5"."name", "millrace_ended"."note", @P0, null, 7 + row_number() over (order by "#stage5"."millrace_row") from "#stage5" join "dbo"."h" "millrace_ended" on "millrace_ended"."id" = "#stage5"."id" and "millrace_ended"."valid_to" = @P1 where not exists (select 1 from "dbo"."h" where "h"."id" = "#stage5"."id" and "h"."valid_to" is null) order by "#stage5"."millrace_row"
-- N'1970-01-01 00:00:00 +00:00', N'1970-01-01 00:00:00 +00:00'
drop table if exists "#stage5"
drop table if exists "#stage4"
IF @@TRANCOUNT > 0 COMMIT TRAN
create table "#stage7" ("id" decimal(38,10) null, "name" varchar(6) collate SQL_Latin1_General_CP1_CI_AS null, "millrace_row" bigint not null)
create table "#stage8" ("id" decimal(38,10) null, "name" varchar(6) collate SQL_Latin1_General_CP1_CI_AS null, "millrace_row" bigint not null)
INSERT BULK "#stage7" ([id] DECIMAL(38, 10) , [name] NVARCHAR(6) , [millrace_row] BIGINT )  with (CHECK_CONSTRAINTS, FIRE_TRIGGERS, KEEP_NULLS)
-- 1.5000000000, N'longer', 0
select 1 from "dbo"."t" where 1 = 1
insert into "#stage8" ("id", "name", "millrace_row") select "id", "name", "millrace_row" from "#stage7" where not exists (select 1 from "dbo"."t" where "t"."id" = "#stage7"."id" and (cast("t"."name" as varbinary(max)) = cast("#stage7"."name" as varbinary(max)) or cast("t"."name" as varbinary(max)) is null and cast("#stage7"."name" as varbinary(max)) is null))
select count(*) from "#stage8" where not exists (select 1 from "dbo"."t" where "t"."id" = "#stage8"."id")
drop table if exists "#stage8"
drop table if exists "#stage7"
alter table "dbo"."t" alter column "id" decimal(38,10) not null
alter table "dbo"."t" alter column "name" varchar(6) collate SQL_Latin1_General_CP1_CI_AS null
